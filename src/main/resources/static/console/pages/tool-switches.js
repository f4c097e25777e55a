import { demand, get, getAll } from "../core/api.js";
import { live } from "../core/live.js";
import { TOOLS } from "../core/wording.js";
import { alertTo, confirmChange } from "../parts/dialogs.js";
import { choice } from "../parts/forms.js";
import { badge, button, card, hint, table } from "../parts/widgets.js";

export const toolsCard = () =>
  card(
    "What agents may do",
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
    Tool: (tool) => TOOLS[tool.name],
    State: (tool) => (tool.enabled ? badge("good", "On") : badge("bad", `Off${forWhom(tool)}`)),
    Actions: (tool) =>
      button(verb(tool), () => (tool.enabled ? switchOff(tool).catch(alertTo(TOOLS[tool.name])) : switchOn(tool)), {
        "aria-label": `${verb(tool)} ${lower(tool)}${forWhom(tool)}`,
      }),
  };
  return table(rows, cells, (tool) => tool.name + forWhom(tool));
}

const lower = ({ name }) => TOOLS[name].toLowerCase();

const forWhom = ({ caller }) => (caller ? ` for ${caller}` : "");

async function switchOff(tool) {
  const names = (await getAll("/callers"))
    .filter(({ roles }) => roles.includes("client"))
    .map(({ name }) => [name, name]);
  confirmChange({
    title: `Switch off ${lower(tool)}?`,
    content: [
      choice("For", "caller", { "": "Every agent", ...Object.fromEntries(names) }, ""),
      hint("It holds on every replica."),
    ],
    verb: "Switch off",
    danger: true,
    act: ({ caller }) => set(tool.name, caller, false),
  });
}

const switchOn = (tool) =>
  confirmChange({
    title: `Switch on ${lower(tool)}${forWhom(tool)}?`,
    content: hint(`This is the switch for ${tool.caller ?? "every agent"}, on every replica.`),
    verb: "Switch on",
    act: () => set(tool.name, tool.caller, true),
  });

async function set(name, caller, wanted) {
  const { enabled, disabled_for: stillOff } = await demand("PUT", `/tools/${name}`, { enabled: wanted, caller });
  if (wanted && !enabled) {
    return `${TOOLS[name]} is still off for ${caller}, because it is off for every agent.`;
  }
  const except = enabled && !caller && stillOff.length > 0 ? `, except for ${stillOff.join(", ")}` : "";
  return `${TOOLS[name]} is ${enabled ? "on" : "off"}${forWhom({ caller })}${except}.`;
}
