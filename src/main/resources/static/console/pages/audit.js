import { money } from "../core/amounts.js";
import { get } from "../core/api.js";
import { period } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { lengthOf, words } from "../core/format.js";
import { may } from "../core/session.js";
import { circuitName, statusName, TOOLS } from "../core/wording.js";
import { choice, submit } from "../parts/forms.js";
import { anyOf, dayFields, exportButtons, listing, searchField } from "../parts/listing.js";
import { at, button, code, heading, hint, link, own, table } from "../parts/widgets.js";
import { erasePerson } from "./erasure.js";

const SUBJECTS = [
  "caller",
  "key",
  "budget",
  "payee",
  "payment",
  "run",
  "tool",
  "circuit",
  "sandbox",
  "outbox",
  "restore",
  "bank_file",
  "bank_report",
  "erasure",
];

const kindName = (type) => (type === "caller" ? "Agent" : words(type));

const kindOf = ({ subject_type: type, after }) =>
  after?.kind === "refund" && type === "payment" ? "refund" : kindName(type).toLowerCase();

const CELLS = {
  Time: (entry) => at(entry.at),
  Who: ({ actor }) => own(actor),
  Did: (entry) => [`${words(entry.action)} ${kindOf(entry)} `, subject(entry)],
  Change: (entry) => [changes(entry), entry.reason && hint("“", own(entry.reason), "”")],
};

export const auditPage = (query) => [
  heading(
    "Audit trail",
    "Who changed or decided what, newest first.",
    may("admin") && button("Erase a person", erasePerson),
  ),
  listing({
    section: "audit",
    query,
    filters: [
      searchField("Who, by exact name", "actor", query),
      choice("Subject", "subject_type", anyOf(SUBJECTS, kindName), query.get("subject_type")),
      searchField("Its name or id", "subject_id", query, { class: "short" }),
      dayFields(query),
      submit("Search", ""),
    ],
    load: async (filter) => get("/audit", filterOf(filter)),
    actions: (values) => exportButtons("/audit.csv", () => filterOf(values())),
    render: (entries) => table(entries, CELLS),
    none: (filtered) => (filtered ? "No entry matches." : "Nothing has been changed yet."),
  }),
];

const filterOf = (values) => ({ ...values, ...period(values) });

function subject({ subject_type: type, subject_id: id, before, after }) {
  const state = after ?? before;
  const names = {
    payment: () => link("payments", id, money(state)),
    run: () => link("runs", id),
    caller: () => link("agents", id, id),
    key: () => [code(state.id), " of ", link("agents", id, id)],
    payee: () => [own(state.name), ` (${id})`],
    erasure: () => ["of ", code(id)],
    tool: () => TOOLS[id]?.toLowerCase(),
    circuit: () => circuitName(id).toLowerCase(),
    sandbox: () => null,
    restore: () => null,
    bank_report: () => null,
  };
  return names[type] ? names[type]() : id;
}

/** Such as "limits USD per_payment". A currency keeps its capitals. */
const labelOf = (path) =>
  words(path.replace("application_fee percent", "percentage kept")).replace(
    /^Limits (\w{3}) /,
    (all, code) => `Limit in ${code.toUpperCase()}, `,
  );

/** One line for each value that differs. */
function changes({ before, after, subject_type: type }) {
  const [old, now] = [leaves(before), leaves(after)];
  const line = (name) => {
    const values =
      before && after ? [own(old[name] ?? "none"), " → ", own(now[name] ?? "none")] : own(now[name] ?? old[name]);
    return h("li", null, `${labelOf(name)}: `, values);
  };
  const names = Object.keys({ ...old, ...now }).filter((name) => old[name] !== now[name]);
  const list = h("ol", { class: "changes" }, names.map(line));
  return before && after ? list : type !== "key" && h("details", null, h("summary", null, "Its values"), list);
}

/** Flattens a value to its labelled parts, leaving out those that are empty. */
function leaves(value, path = "") {
  if (value === null || value === undefined || value.length === 0) {
    return {};
  }
  if (typeof value === "object" && !Array.isArray(value)) {
    return Object.assign({}, ...Object.entries(value).map(([name, part]) => leaves(part, `${path} ${name}`.trim())));
  }
  const shown = (part) => (typeof part === "boolean" ? (part ? "yes" : "no") : String(part));
  const text = [value]
    .flat()
    .map(path === "tools" ? (tool) => TOOLS[tool] : shown)
    .join(", ");
  return {
    [path]: path === "status" ? statusName(text).toLowerCase() : /^PT?\d\w+$/.test(text) ? lengthOf(text) : text,
  };
}
