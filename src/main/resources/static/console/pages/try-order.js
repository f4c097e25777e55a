// The order that is being put together: its words, its options and its invoice. New words or a new invoice begin a new
// order. Whatever was read with the old one is then set aside, until the person asks to keep it.
import { instantOf } from "../core/calendar.js";
import { saved } from "../core/session.js";

/** `values` has the form's fields, and the name of the `invoice`. `read` has them as they were last sent to be read. */
const store = saved("order", { values: {}, read: {}, aside: {} });

// A file is too large for the tab's storage. It outlives a visit to another page, but not a reload.
let file = null;
let fileAside = null;

export const order = {
  values: () => store.read().values,
  aside: () => store.read().aside,
  invoice: () => file,

  /** The name of the invoice that a reload has lost, if it has lost one. */
  lostInvoice: () => !file && store.read().values.invoice,

  edit(fields) {
    const before = store.read();
    store.write({ ...before, values: { ...fields, invoice: before.values.invoice } });
    if (fields.instruction !== before.values.instruction) {
      setAside((name) => name !== "instruction");
    }
  },

  attach(invoice) {
    setAside(() => true);
    const now = store.read();
    file = invoice;
    store.write({ ...now, values: { ...now.values, invoice: invoice.name, invoice_number: undefined } });
  },

  /** What has been typed since stays. */
  keepAside() {
    const { values, aside } = store.read();
    const usable = file || !fileAside ? { ...aside, invoice: undefined, invoice_number: undefined } : aside;
    this.start({ ...usable, ...values }, file ?? fileAside);
  },

  start(values, invoice = null) {
    [file, fileAside] = [invoice, null];
    store.write({ values: { ...values, invoice: invoice?.name }, read: {}, aside: {} });
  },

  markRead() {
    store.write({ ...store.read(), read: this.values(), paid: false });
  },

  /** An invoice or a ticket is done with. Any other order stays whole, so that reading it again means the same. */
  end() {
    this.start(file || this.values().customer ? {} : this.values());
    store.write({ ...store.read(), read: this.values(), paid: true });
  },

  request() {
    const { pay_at: payAt, wait, invoice, ...fields } = this.values();
    return { ...fields, pay_at: payAt && instantOf(payAt), wait_up_to: wait && "PT24H", document: file?.document };
  },
};

/** Takes out those of the chosen parts that are still as they were read. The words of a paid order cannot be kept. */
function setAside(isChosen) {
  const { values, read, aside, paid } = store.read();
  const parts = Object.groupBy(Object.entries(values), ([name, value]) =>
    isChosen(name) && value === read[name] ? "old" : "fresh",
  );
  if (parts.old) {
    const old = Object.fromEntries(parts.old);
    fileAside = old.invoice ? file : null;
    file = old.invoice ? null : file;
    const rest = Object.fromEntries(Object.entries(read).filter(([name]) => !isChosen(name)));
    const offered = paid ? { ...aside, ...old, instruction: undefined } : old;
    store.write({ values: Object.fromEntries(parts.fresh ?? []), read: rest, aside: offered });
  }
}
