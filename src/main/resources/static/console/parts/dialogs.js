// Every change is confirmed in a dialog, which stays as it is while the page behind it refreshes.
import { messageOf } from "../core/api.js";
import { h } from "../core/dom.js";
import { form, submit } from "./forms.js";
import { outcome } from "./outcome.js";
import { button, notice, row } from "./widgets.js";

const TOAST_MS = 8000;
let toastTimer;

/** `act` takes the form's values and returns what to announce. If it throws, the dialog shows why and keeps its text. */
export function confirmChange({ act, ...looks }) {
  open(looks, async (values, { dialog, result }) => {
    try {
      toast(await act(values));
      dialog.close();
    } catch (failure) {
      result.replaceChildren(notice("bad", failure.message));
    }
  });
}

/** For what may move money. `act` returns the reply, which stays on show until the person closes it. */
export function confirmMovement({ act, refund, ...looks }) {
  open(looks, async (values, { dialog, result }) => {
    const reply = await act(values);
    if (!dialog.open) {
      toast(messageOf(reply));
    } else if (reply.ok) {
      const done = button("Done", () => dialog.close(), { class: "primary" });
      dialog.querySelector("form").replaceWith(h("div", { class: "stack" }, outcome(reply, refund), row(done)));
      done.focus();
    } else {
      result.replaceChildren(outcome(reply, refund));
    }
  });
}

export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS);
}

function open({ title, content, verb, danger }, act) {
  const result = h("div", { "aria-live": "polite" });
  const actions = row(
    button("Back", () => dialog.close()),
    submit(verb, danger ? "danger" : "primary"),
  );
  const dialog = h(
    "dialog",
    { "aria-labelledby": "dialog-title" },
    h("h2", { id: "dialog-title" }, title),
    form(null, (values) => act(values, { dialog, result }), content, result, actions),
  );
  dialog.onclose = () => {
    dialog.remove();
    if (document.activeElement === document.body) {
      document.getElementById("page").focus({ preventScroll: true });
    }
  };
  document.body.append(dialog);
  dialog.showModal();
}
