import { demand } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, spending, words } from "../core/format.js";
import { brakeName, plain, statusName } from "../core/wording.js";
import { choice, field, form, submit } from "../parts/forms.js";
import { card, hint, notice, own, stack, table } from "../parts/widgets.js";

const LEVELS = {
  "": "Decide again from the recorded answers",
  trace: "Only tell what happened",
  full: "Ask the live model again",
};

export function replayCard(id) {
  const result = h("div", { "aria-live": "polite" });
  let edits = 0;

  // A result must never sit under other settings than its own.
  function oninput() {
    edits++;
    result.replaceChildren();
  }

  async function replay({ level, changes }) {
    oninput();
    const before = edits;
    const run = async () =>
      findings(await demand("POST", `/runs/${id}/replay`, { level, changes: changes && parsed(changes) }));
    const shown = await run().catch((failure) => notice("bad", failure.message));
    if (edits === before) {
      result.replaceChildren(shown);
    }
  }

  const example = '{"limits": {"USD": {"approval_above": "10"}}}';
  return card(
    "Replay",
    hint("A replay decides again and compares. It never reaches the provider."),
    form(
      { class: "filters", oninput },
      replay,
      choice("How", "level", LEVELS),
      field("What to change, as JSON (optional)", "changes", { placeholder: example }),
      submit("Replay"),
    ),
    result,
  );
}

function parsed(changes) {
  try {
    return JSON.parse(changes);
  } catch (failure) {
    throw new Error(`The changes are not JSON: ${failure.message}`);
  }
}

function findings({ level, matches, differences, overruled, story, spent }) {
  if (story) {
    return h(
      "ol",
      { class: "sentences" },
      story.map((sentence) => h("li", null, own(sentence))),
    );
  }
  const cells = {
    Field: ({ field }) => FIELDS[field] ?? words(field.replaceAll(".", " ")),
    Recorded: ({ field, recorded }) => shown(field, recorded),
    Replayed: ({ field, replayed }) => shown(field, replayed),
  };
  return stack(
    level === "full" &&
      spent.tokens === 0 &&
      notice("plain", "No model answered in this replay, so it says nothing about the model."),
    matches
      ? (level !== "full" || spent.tokens > 0) && notice("good", "The replay matches the record.")
      : notice("warn", `The replay has ${count(differences.length, "difference")}.`),
    !matches && table(differences, cells, ({ field }) => field),
    overruled && hint("The ledger then overruled the recorded decision: ", own(plain(overruled.message))),
    spent.tokens > 0 && hint(`This replay cost ${spending(spent)}.`),
  );
}

const FIELDS = { missing_recording: "Needed, but not recorded", code: "Refusal", intent: "What would move" };

const ACTIONS = { stop: "stops it", escalate: "holds it", continue: "lets it go on", pause: "pauses it" };

/** How the values of each field are told. */
const TELLERS = {
  code: statusName,
  brakes: (trip) =>
    trip.replace(/^(\S+) \S+ (\S+)$/, (all, name, action) => `${brakeName(name)}, which ${ACTIONS[action] ?? "fired"}`),
  missing_recording: (query) =>
    query.replace(/^model_call to \S+ on (.*)/, "The model's answer on $1").replace(/^\w+_\w+/, words),
};

function shown(field, value) {
  const tell = TELLERS[field.split(".").at(-1)] ?? String;
  const parts = [value ?? []].flat().map((part) => (typeof part === "string" ? tell(part) : JSON.stringify(part)));
  return own(parts.join("; ")) || "None";
}
