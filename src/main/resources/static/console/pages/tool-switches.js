import { demand, get } from "../core/api.js";
import { live } from "../core/live.js";
import { confirmChange } from "../parts/dialogs.js";
import { field } from "../parts/forms.js";
import { badge, button, card, code, hint, table } from "../parts/widgets.js";

export const toolsCard = () =>
  card(
    "Tools",
    live(() => get("/tools"), toolTable),
  );

/** One row for each tool, and one more for each caller that it is off for. */
function toolTable({ data }) {
  const rows = data.flatMap((tool) => [
    tool,
    ...tool.disabled_for.map((caller) => ({ name: tool.name, caller, enabled: false })),
  ]);
  const verb = (tool) => (tool.enabled ? "Switch off" : "Switch on");
  const cells = {
    Tool: (tool) => code(tool.name),
    State: (tool) => (tool.enabled ? badge("good", "On") : badge("bad", `Off${forWhom(tool)}`)),
    Actions: (tool) =>
      button(verb(tool), () => (tool.enabled ? switchOff(tool) : switchOn(tool)), {
        "aria-label": `${verb(tool)} ${tool.name}${forWhom(tool)}`,
      }),
  };
  return table(rows, cells, (tool) => tool.name + forWhom(tool));
}

const forWhom = ({ caller }) => (caller ? ` for ${caller}` : "");

const switchOff = ({ name }) =>
  confirmChange({
    title: `Switch off ${name}?`,
    content: [field("For one caller, or empty for every caller", "caller"), hint("It holds on every replica.")],
    verb: "Switch off",
    danger: true,
    act: ({ caller }) => set(name, caller, false),
  });

const switchOn = ({ name, caller }) =>
  confirmChange({
    title: `Switch on ${name}${forWhom({ caller })}?`,
    content: hint(`This is the switch for ${caller ?? "every caller"}, on every replica.`),
    verb: "Switch on",
    act: () => set(name, caller, true),
  });

async function set(name, caller, enabled) {
  await demand("PUT", `/tools/${name}`, { enabled, caller });
  return `${name} is ${enabled ? "on" : "off"}${forWhom({ caller })}.`;
}
