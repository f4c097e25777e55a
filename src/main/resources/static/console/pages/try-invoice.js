// The invoice of an order: how it is chosen, dropped or pasted, and how it was read.
import { money } from "../core/amounts.js";
import { h } from "../core/dom.js";
import { may } from "../core/session.js";
import { alertTo } from "../parts/dialogs.js";
import { asDataUrl, documentView } from "../parts/evidence.js";
import { button, chip, notice, own, row, table } from "../parts/widgets.js";
import { addPayee } from "./payee-editor.js";
import { order } from "./try-order.js";

const MAX_BYTES = 10 * 1024 * 1024;

export function invoicePicker(attach) {
  const onchange = () => attachFiles([...input.files], attach).then(() => (input.value = ""));
  const input = h("input", { type: "file", name: "invoice", hidden: true, onchange });
  return input;
}

/** `restart` takes the values of a new order, and `attach` takes an invoice. */
export function invoiceControls({ choose, restart, attach }) {
  const invoice = order.invoice();

  if (!invoice) {
    const { instruction = "", ...options } = order.values();
    const asInvoice = () => {
      restart(options);
      attach(pasted(instruction));
    };
    return row(
      chip("Choose an invoice", choose),
      isPage(instruction)
        ? chip("Read this text as an invoice", asInvoice)
        : h("span", { class: "hint" }, "or drop or paste one on the page"),
    );
  }
  return row(
    h("span", null, "Invoice: ", own(invoice.name)),
    chip("Remove the invoice", () => restart({ ...order.values(), invoice_number: undefined })),
  );
}

const isPage = (text) => text.trim().split("\n").length > 2 || text.trimStart().startsWith("<");

const pasted = (text) => ({ name: "pasted text", document: { text } });

/** For a drop or a paste. Text stays in the field that it was put in, since a ticket has several lines too. */
export function takeInvoice(event, attach) {
  const transfer = event.clipboardData ?? event.dataTransfer;
  const text = transfer.getData("text/plain");

  if (transfer.files.length > 0 && !text.trim().includes("\n")) {
    event.preventDefault();
    attachFiles([...transfer.files], attach);
  } else if (!event.target.matches?.("input, textarea") && isPage(text)) {
    event.preventDefault();
    attach(pasted(text));
  }
}

async function attachFiles([file, ...others], attach) {
  try {
    if (others.length > 0) {
      throw new Error("Take one invoice at a time.");
    }
    if (file.size === 0 || file.size > MAX_BYTES) {
      throw new Error("An invoice must not be empty, and can be at most 10 MB.");
    }
    attach({
      name: file.name,
      document: { base64: await asDataUrl(file) },
      isPicture: /^image\/(png|jpeg)$/.test(file.type),
    });
  } catch (failure) {
    alertTo(others.length > 0 ? "No file was attached" : `${file?.name} was not attached`)(failure);
  }
}

/** `reply` is the first preview of an order with an invoice. */
export function invoiceReading(reply, readAgain) {
  const {
    amount_due: due,
    currency,
    candidates,
    seller,
    number,
    evidence = {},
    exact,
    warnings,
    unread,
  } = reply.document;
  const corrected = order.values().invoice_number;
  const fields = [
    {
      id: "Amount due",
      value: due && money({ amount: due, currency: currency ?? "" }),
      words: candidates[0]?.evidence,
    },
    { id: "Seller", value: seller, words: evidence.seller },
    { id: "Number", value: corrected ?? number, words: evidence.number, corrected },
  ];
  const source = ({ words }) => (words ? h("q", null, own(words)) : exact && "The e-invoice's own field");
  const invoice = order.invoice();
  const kept = { text: reply.kept?.text, picture: invoice?.isPicture && invoice.document.base64 };
  return [
    table(fields, {
      Invoice: ({ id }) => id,
      "Read as": ({ value }) => (value ? h("strong", null, own(value)) : "Not found"),
      "From these words": (found) => (found.corrected ? "Your correction" : found.value && source(found)),
    }),
    [...warnings, ...unread].map((warning) => notice("warn", own(warning))),
    (kept.text || kept.picture) &&
      h("details", { open: !exact }, h("summary", null, "The document"), documentView(kept)),
    !reply.choices.some((choice) => choice.order.payee) &&
      reply.missing.includes("payee") &&
      newSeller(seller, readAgain),
  ];
}

function newSeller(name, saved) {
  const id = name
    ?.normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join("-")
    .slice(0, 64);
  const advice = notice(
    "warn",
    "Anyone can write an account on an invoice. Confirm it with the seller, in a way that you already trust.",
  );
  const add = button("Add this payee", () => addPayee({ starter: { id, name }, advice, saved }));
  return notice(
    "plain",
    ["The seller is not one of your payees.", !may("operator") && " An operator can add it."],
    may("operator") && add,
  );
}
