// The form of the order that starts a conversation, and under it what came of each confirmed payment.
import { fullTime, instantOf, zone } from "../core/calendar.js";
import { focus, h, patch } from "../core/dom.js";
import { onSandbox } from "../core/session.js";
import { toast } from "../parts/dialogs.js";
import { checkbox, field, form, more, submit, valuesOf } from "../parts/forms.js";
import { confirmationList } from "../parts/preview.js";
import { button, card, notice, own } from "../parts/widgets.js";
import { begin, conversation, drop } from "./try-conversation.js";
import { invoiceControls, invoicePicker, takeInvoice } from "./try-invoice.js";
import { order } from "./try-order.js";
import { examples, samples } from "./try-samples.js";

const OPTIONS = {
  reference: "reference",
  memo: "memo",
  pay_at: "time",
  wait: "waits out an outage",
  customer: "customer",
  payment_method: "payment method",
};

/** The card has `take`, for the event of something that was dropped or pasted. */
export function composer() {
  const results = confirmationList(() => true);
  const invoiceRow = h("div", { class: "stack" });
  const options = optionFields();
  const number = field("Invoice number, if it was misread", "invoice_number");

  /** Makes the form show the order. Any preview goes, so that none is shown under other words than its own. */
  function changed() {
    show();
    drop();
  }

  function show() {
    const values = order.values();
    for (const input of [...entry.elements].filter(({ name, type }) => name && type !== "file")) {
      input.checked = Boolean(values[input.name]);
      if (input.type !== "checkbox" && input.value.trim() !== (values[input.name] ?? "")) {
        input.value = values[input.name] ?? "";
      }
    }
    // The section may be closed, and what it holds still counts.
    const inUse = Object.keys(OPTIONS)
      .filter((name) => values[name])
      .map((name) => OPTIONS[name]);
    options.firstChild.textContent = ["More options", inUse.join(", ")].filter(Boolean).join(": ");
    number.hidden = !order.invoice();
    patch(invoiceRow, [invoiceControls({ choose: () => picker.click(), restart, attach }), asideNotice(keep)]);
  }

  function read() {
    if (order.values().instruction || order.invoice()) {
      order.markRead();
      begin(order.values().instruction ?? "The invoice", order.request());
    } else {
      entry.elements.instruction.focus();
    }
  }

  function restart(values, invoice) {
    order.start(values, invoice);
    changed();
    entry.elements.instruction.focus();
  }

  function keep() {
    order.keepAside();
    changed();
    entry.elements.instruction.focus();
  }

  function attach(invoice) {
    order.attach(invoice);
    changed();
    entry.requestSubmit();
  }

  function confirmed() {
    order.end();
    // A time that was only half typed has no value, and would stay.
    entry.reset();
    changed();
    focus(results);
    results.firstChild.scrollIntoView({ block: "nearest" });
  }

  function oninput(event) {
    if (event.target.type !== "file") {
      order.edit(valuesOf(entry));
      changed();
    }
  }

  function onkeydown(event) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      event.repeat || entry.requestSubmit();
    }
  }

  function trySample(values, invoice) {
    entry.reset();
    restart(values, invoice);
    entry.requestSubmit();
  }

  const picker = invoicePicker(attach);
  const words = field("Instruction", "instruction", { rows: 1, placeholder: examples()[0], onkeydown }, "textarea");
  const entry = form(
    { oninput },
    read,
    h("div", { class: "filters" }, words, submit("Read it")),
    picker,
    invoiceRow,
    number,
    options,
  );
  if (order.lostInvoice()) {
    toast(`The reload has removed the invoice ${order.lostInvoice()}. Attach it again.`);
    restart({});
  }
  show();
  const element = card(
    "Make a payment",
    onSandbox() && samples(trySample),
    entry,
    conversation({ confirmed, readAgain: read }),
    results,
  );
  return Object.assign(element, { take: (event) => takeInvoice(event, attach) });
}

function asideNotice(keep) {
  const names = { instruction: "words", invoice: "invoice", ...OPTIONS };
  const parts = Object.entries(order.aside())
    .filter(([name]) => names[name])
    .map(([name, value], index) => [
      index > 0 && ", ",
      name === "wait"
        ? "waiting out an outage"
        : [names[name], " “", own(name === "pay_at" ? fullTime(instantOf(value)) : value), "”"],
    ]);
  return (
    parts.length > 0 &&
    notice("warn", ["This is a new order. Left out from the last one: ", parts, "."], button("Keep them", keep))
  );
}

const optionFields = () =>
  more(
    "More options",
    field("Reference: your own name for this debt, which is paid once", "reference"),
    field("Memo for the approver", "memo"),
    field(`Pay at a later time, in ${zone()}`, "pay_at", { type: "datetime-local", max: "9999-12-30T00:00" }),
    checkbox("If the provider is down, wait for up to a day", "wait"),
    field("Customer to refund or charge: an id or an e-mail address", "customer"),
    field("That customer's saved payment method, if not the default one", "payment_method"),
  );
