import { demand, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, spending, words } from "../core/format.js";
import { toast } from "../parts/dialogs.js";
import { choice, field, form, submit } from "../parts/forms.js";
import { card, hint, notice, own, stack, table } from "../parts/widgets.js";

const LEVELS = {
  deterministic: "Deterministic: today's code, recorded answers",
  trace: "Trace: only tell the story",
  full: "Full: ask the live model again",
  counterfactual: "Counterfactual: with changes",
};

export function replayCard(id) {
  const result = h("div", { "aria-live": "polite" });

  async function replay({ level, changes }) {
    result.replaceChildren();
    try {
      const body = { level, changes: changes && parsed(changes) };
      result.replaceChildren(findings(await demand("POST", `/runs/${id}/replay`, body)));
    } catch (failure) {
      result.replaceChildren(notice("bad", failure.message));
    }
  }

  const example = '{"limits": {"USD": {"approval_above": "10"}}}';
  return card(
    "Replay",
    hint("A replay decides again and compares. It never reaches the provider."),
    form(
      { class: "filters" },
      replay,
      choice("Level", "level", LEVELS),
      field("Changes as JSON, for counterfactual or full", "changes", { placeholder: example }),
      submit("Replay"),
    ),
    result,
  );
}

export async function downloadPacket(id) {
  try {
    // A plain link could not carry the key.
    const text = JSON.stringify(await get(`/runs/${id}/packet`), null, 2);
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    h("a", { href, download: `${id}.json` }).click();
    URL.revokeObjectURL(href);
  } catch (failure) {
    toast(failure.message);
  }
}

function parsed(changes) {
  try {
    return JSON.parse(changes);
  } catch (failure) {
    throw new Error(`The changes are not JSON: ${failure.message}`);
  }
}

function findings({ matches, differences, overruled, story, spent }) {
  if (story) {
    return h(
      "ol",
      { class: "sentences" },
      story.map((sentence) => h("li", null, own(sentence))),
    );
  }
  const cells = {
    Field: ({ field }) => words(field),
    Recorded: ({ recorded }) => shown(recorded),
    Replayed: ({ replayed }) => shown(replayed),
  };
  return stack(
    matches
      ? notice("good", "The replay matches the record.")
      : notice("warn", `The replay has ${count(differences.length, "difference")}.`),
    !matches && table(differences, cells, ({ field }) => field),
    overruled && hint("The ledger then overruled the recorded decision: ", own(overruled.message)),
    spent.tokens > 0 && hint(`This replay cost ${spending(spent)}.`),
  );
}

function shown(value) {
  const parts = [value ?? []].flat().map((part) => (typeof part === "string" ? part : JSON.stringify(part)));
  return own(parts.join("; ")) || "None";
}
