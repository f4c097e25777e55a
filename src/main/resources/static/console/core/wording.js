// Turns the API's codes and field names into words for people.
import { fullTime } from "./calendar.js";
import { lengthOf, words } from "./format.js";

export const TOOLS = {
  process_payment: "Paying",
  refund_payment: "Refunding",
  find_payments: "Looking up payments",
  find_charges: "Looking up customers' charges",
  ask_user: "Asking questions",
};

/** The totals that the reports give. */
export const FIGURES = {
  charged: "Gross",
  refunded: "Refunded",
  disputed: "Disputed",
  received: "Received",
  paid_out: "Paid out",
};

const CIRCUITS = { paymentService: "Payment provider", chatModel: "Model", fallbackModel: "Second model" };

export const circuitName = (name) => CIRCUITS[name] ?? `Risk agent ${name.replace(/^agent-/, "")}`;

const BRAKES = {
  "loop:max_iterations": "Too many model turns",
  "loop:no_progress": "No progress",
  "loop:spin": "Nothing new found",
  "run:max_cost_usd": "Model cost limit",
  "run:max_tokens": "Token limit",
  "run:latency": "Out of time",
  "output:schema": "Unusable model output",
  "output:grounding": "Not supported by the text",
  "retrieval:coverage": "No single match",
  "handoff:loop": "Passed between risk agents",
  "workflow:dag": "An earlier step failed",
  "policy:approval": "Needs approval",
  "policy:per_payment": "Limit for one payment",
  "policy:per_day": "Daily limit",
  "policy:duplicate": "Possible duplicate",
  "policy:cooling_off": "New account",
  "policy:bank_account": "Different bank account",
  "policy:document": "May not be an open bill",
  "policy:refundable": "More than can be refunded",
  "policy:tool_disabled": "Switched off",
  "policy:customer": "Another customer's money",
  "policy:token": "The token's limit",
  "policy:checkout_refunds": "Too old to refund",
  "policy:risk": "Risk agent",
};

export function brakeName(name) {
  const [family, rest] = name.split(/:(.*)/);
  if (rest === undefined) {
    return `Circuit: ${circuitName(name)}`;
  }
  const others = { budget: `Budget ${rest}`, tool: `${TOOLS[rest]} kept failing` };
  return BRAKES[name] ?? others[family] ?? `Rule: ${words(rest).toLowerCase()}`;
}

const STATUSES = {
  pending: "Pending",
  duplicate_payment: "Like an earlier payment",
  circuit_open: "Refused in an outage",
  policy_denied: "Refused by a rule",
  needs_clarification: "Needs an answer",
  run_stopped: "Stopped by a brake",
  wrong_state: "Out of date",
  duplicate_reference: "Reference already used",
  duplicate_invoice: "Invoice already paid",
  ac01: "Wrong IBAN (AC01)",
  ac04: "Account closed (AC04)",
  am04: "Not enough funds (AM04)",
  refunded_elsewhere: "Already refunded or disputed",
  warning_needs_response: "Inquiry, needs a response",
  warning_under_review: "Inquiry, under review",
  warning_closed: "Inquiry closed",
};

export const statusName = (status) => STATUSES[status] ?? words(status);

// Only these are reworded, because a message may also quote a name or an id that has an underscore.
const FIELDS = new RegExp(
  `\\b(${Object.keys(TOOLS).join("|")}|payment_method(_type)?|invoice_number|wait_up_to|max_(amount|count)` +
    "|per_(payment|day)|(second_)?approval_above|time_zone|duplicate_window|more_(cost_usd|tokens)|application_fee" +
    "|provider_id|expires_at|refunds_for)\\b",
  "g",
);
const PATHS = {
  "application_fee.percent": "the percentage that you keep",
  "bank_account.iban": "the IBAN",
  "bank_account.holder": "the account holder",
  "bank_account.bic": "the BIC",
  bank_account: "an IBAN",
  checkout_refunds: "the age of checkout charges",
  name_payer: "to name the payer",
  pay_at: "the time to pay",
};
const PATH = /\b(application_fee\.percent|bank_account(\.(iban|holder|bic))?|checkout_refunds|name_payer|pay_at)\b/g;
const LENGTH = /\bP(\d+D|T\d+[HMS])\b(?!,? (such as|to|turns))(?<!(such as|from|to) \w+)/g;
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
const CAUSE = /\((\w+)\)(?=\. No money)/;

/** One of the service's messages as a whole sentence, with times in the company's zone. */
export function plain(message) {
  const text = message
    .replace(PATH, (path) => PATHS[path])
    .replace(/\blimits\.([A-Z]{3})\b/g, "a limit in $1")
    .replace(LENGTH, lengthOf)
    .replace(FIELDS, (name) => (TOOLS[name] ?? words(name)).toLowerCase())
    .replace(CAUSE, (all, code) => `(${statusName(code).toLowerCase()})`)
    .replace(TIME, fullTime);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}
