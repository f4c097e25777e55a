// For whoever is on call, or is closing the month.
import { money } from "../core/amounts.js";
import { demand, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, ahead, count } from "../core/format.js";
import { live } from "../core/live.js";
import { may } from "../core/session.js";
import { circuitName } from "../core/wording.js";
import { alertTo, toast } from "../parts/dialogs.js";
import { ageing } from "../parts/payment-views.js";
import { decisionsIn } from "../parts/shell.js";
import { badge, button, card, code, heading, hint, link, notice, row, table } from "../parts/widgets.js";
import { backlogNotices } from "./overview-delivery.js";
import { spendingCard } from "./overview-spending.js";
import { urgentPayments } from "./payments.js";

const MOST_COUNTED = 1000;

const STATES = { CLOSED: ["good", "Closed"], HALF_OPEN: ["warn", "On trial"], OPEN: ["bad", "Open"] };

const PROBLEMS = {
  missing_here: "The provider has it, and the ledger does not",
  not_paid_there: "The ledger says paid, and the provider does not",
  not_paid_here: "The provider paid it, and the ledger says otherwise",
  amount_differs: "The amounts differ",
  paid_twice: "The provider paid it twice",
  outside_refund: "It was refunded at the provider",
  dispute_differs: "Its dispute differs",
};

export const overviewPage = (query) => [
  heading("Overview", "What needs a person, whether payments can be made, and where the money went."),
  backlogNotices(),
  h(
    "div",
    { class: "tiles" },
    card("Needs a person", live(loadWaiting, waiting, { everyMs: 5000 })),
    card(
      "Circuits",
      live(() => get("/circuits"), circuits),
    ),
    card(
      "The books",
      may("operator", "viewer")
        ? live(() => get("/reconciliation"), books)
        : hint("Seeing whether the books agree takes the operator or the viewer role."),
    ),
  ),
  spendingCard(query),
];

async function loadWaiting() {
  const counted = async (path, filter) => decisionsIn((await get(path, { ...filter, limit: MOST_COUNTED })).data);
  const [held, paused, urgent, scheduled, disputed] = await Promise.all([
    counted("/payments", { status: "awaiting_approval" }),
    counted("/runs", { outcome: "paused" }),
    urgentPayments(),
    counted("/payments", { status: "scheduled" }),
    counted("/payments", { dispute: "open" }),
  ]);
  const flagged = urgent.filter((payment) => payment.flagged).length;
  const unknown = urgent.filter((payment) => !payment.flagged && ageing(payment)).length;
  return { held, paused, disputed, flagged, unknown, scheduled };
}

function waiting({ held, paused, disputed, flagged, unknown, scheduled }) {
  const line = (number, tone, text, page) =>
    number > 0 &&
    h(
      "li",
      null,
      h("a", { href: `#/${page}` }, badge(tone, number >= MOST_COUNTED ? `${MOST_COUNTED}+` : `${number}`), ` ${text}`),
    );
  const lines = [
    line(flagged, "bad", "flagged", "payments?status=flagged"),
    line(disputed, "bad", "with an open dispute", "payments?status=disputed"),
    line(unknown, "warn", "with no known outcome", "payments?status=pending"),
    line(held, "wait", "awaiting approval", "approvals"),
    line(paused, "wait", "paused", "approvals"),
  ].filter(Boolean);
  return [
    lines.length > 0 ? h("ol", { class: "lines" }, lines) : row(badge("good", "Nothing is waiting")),
    scheduled > 0 &&
      hint(
        h("a", { href: "#/payments?status=scheduled" }, count(scheduled, "scheduled payment")),
        " will be sent without one.",
      ),
  ];
}

function circuits({ breakers }) {
  const line = ({ name, state, forced }) =>
    h(
      "li",
      null,
      h(
        "a",
        { href: "#/circuits" },
        forced ? badge("bad", "Held open") : badge(...STATES[state]),
        ` ${circuitName(name)}`,
      ),
    );
  return h("ol", { class: "lines" }, breakers.map(line));
}

function books({ status, last, failed_at: failedAt, next_at: nextAt }) {
  const compare = () =>
    demand("POST", "/reconciliation").then(
      () => toast("The books are being compared."),
      alertTo("The comparison did not start"),
    );
  const verdicts = {
    agree: ["good", "The books agree"],
    differ: ["bad", last && count(last.unrepaired, "difference")],
    not_compared: ["plain", "Not compared yet"],
  };
  const open = last?.differences.filter(({ repaired }) => !repaired) ?? [];
  const cells = {
    Difference: ({ problem, provider_id: id }) => [PROBLEMS[problem], " ", code(id)],
    Amount: (found) =>
      found.problem === "missing_here" ? money(found) : link("payments", found.payment_id, money(found)),
  };
  return [
    row(badge(...verdicts[status])),
    failedAt && notice("warn", `The provider's books could not be read ${ago(failedAt)}.`),
    last
      ? hint(`${count(last.ours, "payment")} compared with the provider ${ago(last.finished_at)}.`)
      : nextAt && hint(`The first comparison is ${ahead(nextAt)}.`),
    hint("Bank payments are settled by statements, and are not compared here."),
    last?.disputes_checked === false && hint("Disputes were left out, because the provider's key may not read them."),
    open.length > 0 && table(open, cells, (found) => found.payment_id + found.provider_id),
    may("operator") && row(button("Compare now", compare)),
  ];
}
