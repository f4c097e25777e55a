// The request that starts a conversation, and under it what came of each confirmed payment.
import { focus, h } from "../core/dom.js";
import { may, onSandbox, saved, session } from "../core/session.js";
import { checkbox, field, form, more, submit, valuesOf } from "../parts/forms.js";
import { confirmationList } from "../parts/preview.js";
import { button, card, row } from "../parts/widgets.js";
import { begin, conversation, drop } from "./try-conversation.js";
import { invoicePicker, sampleInvoice } from "./try-invoice.js";

const OPTIONS = {
  reference: "reference",
  memo: "memo",
  pay_at: "time",
  wait: "waits out an outage",
  customer: "customer",
};

/** What has been typed, so that a preview is never shown under other words than its own. */
const typed = saved("request", {});

export function composer() {
  const results = confirmationList(() => true);
  const invoice = invoicePicker({ attached: () => entry.requestSubmit(), removed: edited });
  const options = optionFields(typed.read());

  function remember() {
    const values = valuesOf(entry);
    const inUse = Object.keys(OPTIONS).filter((name) => values[name]);
    typed.write(values);
    // The section may be closed, and what it holds still counts.
    options.firstChild.textContent = ["More options", inUse.map((name) => OPTIONS[name]).join(", ")]
      .filter(Boolean)
      .join(": ");
  }

  function edited() {
    entry.elements.instruction.setCustomValidity("");
    remember();
    drop();
  }

  function read({ pay_at: payAt, wait, ...fields }) {
    if (!fields.instruction && !invoice.document()) {
      entry.elements.instruction.focus();
      return;
    }
    const times = { pay_at: payAt && new Date(payAt).toISOString(), wait_up_to: wait && "PT24H" };
    begin(fields.instruction ?? "The invoice", { ...fields, ...times, document: invoice.document() ?? undefined });
  }

  /** A reference, a memo, a time and a customer belong to one payment. */
  function confirmed() {
    if (entry.elements.customer.value) {
      // Without its customer, the same text would no longer be confined.
      entry.elements.instruction.value = "";
    }
    ["reference", "memo", "pay_at", "customer", "payment_method"].forEach((name) => (entry.elements[name].value = ""));
    invoice.clear();
    edited();
    focus(results);
    results.firstChild.scrollIntoView({ block: "nearest" });
  }

  function fill(instruction, customer = "") {
    entry.elements.instruction.value = instruction;
    entry.elements.customer.value = customer;
    entry.elements.payment_method.value = "";
    invoice.clear();
    edited();
  }

  const example = (text) => button(text, () => (fill(text), entry.requestSubmit()), { class: "chip" });

  function refundSample() {
    fill("I was charged twice for order 7301. Please refund one of the two.", "jane@example.com");
    entry.requestSubmit();
  }

  async function paySample() {
    const document = await sampleInvoice();
    fill("");
    invoice.attach("a sample", document);
  }

  const entry = form(
    { oninput: (event) => event.target.type === "file" || edited() },
    read,
    h(
      "div",
      { class: "filters" },
      field("Instruction", "instruction", { placeholder: examples()[0], value: typed.read().instruction }),
      submit("Read it"),
    ),
    onSandbox() &&
      row(
        examples().map(example),
        may("operator") && button("Pay a sample invoice", paySample, { class: "chip" }),
        session.me.checkout_refunds && button("Refund a sample ticket", refundSample, { class: "chip" }),
      ),
    invoice.element,
    options,
  );
  remember();
  return Object.assign(card("Make a payment", entry, conversation(confirmed), results), invoice.handlers);
}

function examples() {
  const amount = (digits) =>
    session.me.default_currency === "USD" ? `$${digits}` : `${digits} ${session.me.default_currency}`;
  return [
    `Process payment of ${amount("50")}`,
    `Pay ${amount("2,500")}`,
    `Pay ${amount("20")} or ${amount("30")}`,
    `Pay ${amount("40")} on Friday`,
  ];
}

const optionFields = (values) =>
  more(
    "More options",
    field("Reference: your own name for this debt, which is paid once", "reference", { value: values.reference }),
    field("Memo for the approver", "memo", { value: values.memo }),
    field("Pay at a later time", "pay_at", { type: "datetime-local", max: "9999-12-30T00:00", value: values.pay_at }),
    checkbox("If the provider is down, wait for up to a day", "wait", values.wait),
    field("Customer to refund or charge: an id or an e-mail address", "customer", { value: values.customer }),
    field("That customer's saved payment method, if not the default one", "payment_method", { value: values.payment_method }),
  );
