import { messageOf, send } from "../core/api.js";
import { h } from "../core/dom.js";
import { session } from "../core/session.js";
import { field, form, submit } from "../parts/forms.js";
import { heading, hint, notice } from "../parts/widgets.js";

export function signInPage(signedIn) {
  session.forget();
  const result = h("div");

  async function check({ key = "" }) {
    // A header cannot carry anything else, and fetch would fail as if the service were down.
    if (!/^[ -~]+$/.test(key)) {
      result.replaceChildren(notice("bad", "A key has only ASCII letters, digits and signs."));
      return;
    }
    const reply = await send("GET", "/me", undefined, { Authorization: `Bearer ${key}` });
    if (reply.ok) {
      session.keep(key);
      await signedIn();
    } else {
      result.replaceChildren(notice("bad", reply.status === 401 ? "That key was not accepted." : messageOf(reply)));
    }
  }

  return form(
    { class: "card stack narrow" },
    check,
    heading("Sign in", "The console can do what your key's roles allow, and no more."),
    field("API key", "key", { type: "password", required: true }),
    result,
    submit("Sign in"),
    hint("The key stays in this tab until you close it. With no callers configured, it is in the start-up log."),
  );
}
