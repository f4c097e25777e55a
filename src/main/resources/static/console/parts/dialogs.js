// A change is confirmed in a dialog, which stays as it is while the page behind it refreshes.
import { get, messageOf } from "../core/api.js";
import { focus, h } from "../core/dom.js";
import { plain } from "../core/wording.js";
import { form, submit } from "./forms.js";
import { outcome } from "./outcome.js";
import { button, hint, notice, row } from "./widgets.js";

const TOAST_MS = 8000;
const CHANGED = "It has changed since it was shown, so nothing was done.";

/** `act` takes the form's values and returns what to announce. If it throws, the dialog shows why and keeps its text. */
export function confirmChange({ act, ...looks }) {
  formDialog(looks, async (values, { dialog }) => {
    toast(await act(values));
    dialog.close();
  });
}

/** For what may move money. `act` returns the reply, which stays on show until the person closes it. */
export function confirmMovement({ act, refund, ...looks }) {
  formDialog(looks, async (values, { dialog, result }) => {
    const reply = await act(values);
    if (!dialog.open) {
      reply.ok ? toast(messageOf(reply)) : alertTo(looks.title)(new Error(messageOf(reply)));
    } else if (reply.ok) {
      finish(dialog, outcome(reply.body, refund));
    } else {
      result.replaceChildren(outcome(reply.body, refund));
    }
  });
}

/**
 * A failure is shown in the dialog or, if that has been closed meanwhile, on the page.
 *
 * A dialog about something that can change has a `subject`: its `path`, how it was `shown`, and a function that gives the
 * `state` that the button depends on. It is read again before the button acts. If it differs, nothing is done, and
 * `again` may offer a new dialog.
 */
export function formDialog({ title, content, verb, danger, oninput, subject }, act) {
  const result = h("div", { "aria-live": "polite" });
  const go = submit(verb, danger ? "danger" : "primary");
  const parts = { result, go };

  async function attempt(values) {
    try {
      const now = subject && (await get(subject.path));
      const same = !subject || JSON.stringify(subject.state(now)) === JSON.stringify(subject.state(subject.shown));
      await (same ? act(values, parts) : outdated(parts.dialog, now, subject));
    } catch (failure) {
      parts.dialog.open ? result.replaceChildren(notice("bad", failure.message)) : alertTo(title)(failure);
    }
    go.scrollIntoView({ block: "nearest" });
  }

  const back = button("Back", () => parts.dialog.close());
  parts.dialog = showDialog(title, form({ oninput: () => oninput?.(parts) }, attempt, content, result, row(back, go)));
}

function outdated(dialog, now, { again }) {
  if (!dialog.open) {
    throw new Error(CHANGED);
  }
  finish(dialog, notice("warn", CHANGED, again?.(now)), now.message && hint(plain(now.message)));
}

/** Replaces a dialog's form with what came of it. */
export function finish(dialog, ...content) {
  const done = button("Done", () => dialog.close(), { class: "primary" });
  dialog.lastChild.replaceWith(h("div", { class: "stack" }, content, row(done)));
  done.focus();
}

export function showDialog(title, content = h("div")) {
  document.querySelector("dialog")?.close();
  const dialog = h("dialog", { "aria-label": title }, h("h2", null, title), content);
  dialog.onclose = () => {
    dialog.remove();
    if (document.activeElement === document.body) {
      focus(document.getElementById("page"));
    }
  };
  document.body.append(dialog);
  dialog.showModal();
  // A field that has the focus must not scroll the title and the warnings out of view.
  dialog.scrollTop = 0;
  return dialog;
}

export function toast(text) {
  const element = h("p", { class: "news" }, text);
  document.querySelector("#toast .news")?.remove();
  document.getElementById("toast").append(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/** Returns a handler that shows a failure until the person dismisses it. */
export const alertTo = (subject) => (failure) => {
  const text = [h("strong", null, subject), h("br"), failure.message];
  const element = notice(
    "bad",
    text,
    button("Dismiss", () => element.remove()),
  );
  document.getElementById("toast").append(element);
  return element;
};
