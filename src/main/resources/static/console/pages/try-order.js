// The order that is being put together: its words, its options and its invoice. They belong together, and end together.
import { instantOf } from "../core/calendar.js";
import { saved } from "../core/session.js";

/** `read` is set once the order has been sent to be read, and `refused` if that refused it. */
const store = saved("order", { values: {} });

// A file is too large for the tab's storage. It outlives a visit to another page, but not a reload.
let invoice = null;

export const order = {
  values: () => store.read().values,
  invoice: () => invoice,
  /** The name of the invoice that a reload has lost, if it has lost one. */
  lostInvoice: () => !invoice && store.read().invoiceName,

  /** A refused invoice does not go with new words. */
  edit(values) {
    const before = store.read();
    const newWords = values.instruction !== before.values.instruction;
    if (newWords && before.refused && invoice) {
      this.start({ instruction: values.instruction });
    } else {
      store.write({ ...before, values, read: before.read && !newWords });
    }
  },

  /** An invoice joins only words that were typed for it. Once those have been read, it begins a new order. */
  attach(file) {
    const { values, read } = store.read();
    this.start(read || invoice ? {} : values, file);
  },

  start(values, file = null) {
    invoice = file;
    store.write({ values, invoiceName: file?.name });
  },

  markRead(refused = false) {
    store.write({ ...store.read(), read: true, refused });
  },

  /** Only plain words stay, to be read again. Without its invoice or its customer, a text would mean something else. */
  end() {
    const { instruction, customer } = this.values();
    this.start(invoice || customer ? {} : { instruction });
    this.markRead();
  },

  request() {
    const { pay_at: payAt, wait, ...fields } = this.values();
    return { ...fields, pay_at: payAt && instantOf(payAt), wait_up_to: wait && "PT24H", document: invoice?.document };
  },
};
