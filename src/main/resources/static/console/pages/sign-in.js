import { demand, get, messageOf, send } from "../core/api.js";
import { h } from "../core/dom.js";
import { session, takeSignOutReason } from "../core/session.js";
import { field, form, submit } from "../parts/forms.js";
import { button, heading, hint, notice } from "../parts/widgets.js";

const PENDING = "payment-agent.sign-in";

let problem;

export async function signInPage(signedIn, refusal) {
  const refused = refusal.status === 403 ? refusal.message : session.key() && "Your key is no longer accepted.";
  const reason = problem ?? (takeSignOutReason() || refused);
  session.forget();
  const result = h("div", null, reason && notice("bad", reason));
  const fail = (text) => result.replaceChildren(notice("bad", text));
  const { single_sign_on: singleSignOn } = await get("/sign-in").catch(() => ({}));

  async function check({ key = "" }) {
    // A header cannot carry anything else, and fetch would fail as if the service were down.
    if (!/^[ -~]+$/.test(key)) {
      fail("A key has only ASCII letters, digits and signs.");
      return;
    }
    const reply = await send("GET", "/me", undefined, { Authorization: `Bearer ${key}` });
    if (reply.ok) {
      session.keep(key);
      await signedIn();
    } else {
      fail(reply.status === 401 ? "That key was not accepted." : messageOf(reply));
    }
  }

  const redirect = () => startSingleSignOn().catch((failure) => fail(failure.message));
  return form(
    { class: "card stack narrow" },
    check,
    heading("Sign in", "The console can do what your roles allow, and no more."),
    result,
    singleSignOn && button("Sign in with your identity provider", redirect, { class: "primary" }),
    field(singleSignOn ? "Or use an API key" : "API key", "key", { type: "password", required: true }),
    submit("Sign in", singleSignOn ? "" : "primary"),
    hint(
      "The key stays in this browser until you close its last tab. With no callers configured, it is in the start-up log.",
    ),
  );
}

/** Only this tab keeps the state and the PKCE verifier, so a sign-in that began elsewhere cannot finish here. */
async function startSingleSignOn() {
  const { url, state, verifier } = await demand("POST", "/sign-in/start");
  sessionStorage.setItem(PENDING, JSON.stringify({ state, verifier, page: location.hash }));
  location.assign(url);
}

/** Does nothing unless the identity provider has just sent the browser back. */
export async function finishSingleSignOn() {
  const returned = new URLSearchParams(location.search);
  if (!returned.has("state")) {
    return;
  }
  const pending = JSON.parse(sessionStorage.getItem(PENDING));
  sessionStorage.removeItem(PENDING);
  history.replaceState(null, "", `/${pending?.page ?? ""}`);
  if (pending?.state !== returned.get("state")) {
    problem = "That sign-in did not start in this tab. Please sign in again.";
  } else if (!returned.has("code")) {
    problem = "The identity provider did not sign you in.";
  } else {
    const headers = { "Sign-In-Code": returned.get("code"), "Sign-In-Verifier": pending.verifier };
    const reply = await send("POST", "/sign-in/finish", undefined, headers);
    reply.ok ? session.keep(reply.body.access_token) : (problem = messageOf(reply));
  }
}
