// The invoice that goes with an instruction. It can be chosen as a file, dropped on the card, or pasted.
import { send } from "../core/api.js";
import { h } from "../core/dom.js";
import { session } from "../core/session.js";
import { alertTo } from "../parts/dialogs.js";
import { asDataUrl } from "../parts/evidence.js";
import { button, own, row } from "../parts/widgets.js";

const MAX_BYTES = 10 * 1024 * 1024;
const SAMPLE_SELLER = { name: "Example Hosting Ltd", aliases: ["Example Hosting"], account: "acct_example_hosting" };

/** `attached` is called when there is a new invoice, and `removed` when it is taken away. */
export function invoicePicker({ attached, removed }) {
  const element = row();
  const input = h("input", { type: "file", name: "invoice", hidden: true, onchange: () => attachFile(input.files[0]) });
  let invoice = null;

  function set(name, document) {
    invoice = document;
    input.value = "";
    const remove = () => {
      set();
      removed();
      element.querySelector("button").focus();
    };
    element.replaceChildren(
      input,
      ...(document
        ? [h("span", null, "Invoice: ", own(name)), button("Remove the invoice", remove, { class: "chip" })]
        : [
            button("Choose an invoice", () => input.click(), { class: "chip" }),
            h("span", { class: "hint" }, "or drop or paste one here"),
          ]),
    );
  }

  function attach(name, document) {
    set(name, document);
    attached();
  }

  async function attachFile(file) {
    try {
      if (file.size === 0 || file.size > MAX_BYTES) {
        throw new Error("An invoice must not be empty, and can be at most 10 MB.");
      }
      attach(file.name, { base64: await asDataUrl(file) });
    } catch (failure) {
      alertTo(`${file.name} was not attached`)(failure);
    }
  }

  /** One line of text is an instruction, and is left to the field that it was put in. */
  function take(event, transfer) {
    const text = transfer.getData("text/plain");
    if (transfer.files.length > 0 && !text.trim().includes("\n")) {
      event.preventDefault();
      attachFile(transfer.files[0]);
    } else if (text.trim().split("\n").length > 2 || text.trimStart().startsWith("<")) {
      event.preventDefault();
      attach("pasted text", { text });
    }
  }

  set();
  const handlers = {
    onpaste: (event) => take(event, event.clipboardData),
    ondrop: (event) => take(event, event.dataTransfer),
    ondragover: (event) => event.preventDefault(),
  };
  return { element, handlers, attach, clear: () => set(), document: () => invoice };
}

/** Adds the sample's seller to the directory, unless it is there already. Each sample has a new number. */
export async function sampleInvoice() {
  await send("PUT", "/payees/example-hosting", SAMPLE_SELLER, { "If-None-Match": "*" });
  const currency = session.me.default_currency;
  const lines = [
    SAMPLE_SELLER.name,
    `Invoice number: EH-${Date.now() % 1_000_000}`,
    `Web hosting, one year   ${currency} 200`,
    `Tax   ${currency} 40`,
    `Total due   ${currency} 240`,
  ];
  return { text: lines.join("\n") };
}
