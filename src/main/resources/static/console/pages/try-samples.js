// The sandbox's three jobs, each with an order that shows it.
import { send } from "../core/api.js";
import { may, session } from "../core/session.js";
import { chip, facts, row } from "../parts/widgets.js";

const TICKET = {
  instruction: "I was charged twice for order 7301. Please refund one of the two.",
  customer: "jane@example.com",
};
const HOST = { name: "Example Hosting Ltd", aliases: ["Example Hosting"], account: "acct_example_hosting" };
const PRINTER = {
  name: "Example Print GmbH",
  bank_account: { iban: "DE79000000000000000002", holder: "Example Print GmbH" },
};

export function examples() {
  const amount = (digits) =>
    session.me.default_currency === "USD" ? `$${digits}` : `${digits} ${session.me.default_currency}`;
  return [
    `Process payment of ${amount("50")}`,
    `Pay ${amount("2,500")}`,
    `Pay ${amount("20")} or ${amount("30")}`,
    `Pay ${amount("40")} on Friday`,
  ];
}

/** `start` takes an order's values and its invoice. */
export function samples(start) {
  // The sample's seller is added to the directory, unless it is there already.
  const invoice = (label, id, seller, currency, instruction) =>
    chip(label, async () => {
      await send("PUT", `/payees/${id}`, seller, { "If-None-Match": "*" });
      start({ instruction }, { name: "sample.txt", document: { text: printed(seller, currency) } });
    });
  return facts({
    "A payment": row(examples().map((instruction) => chip(instruction, () => start({ instruction })))),
    "A ticket": session.me.checkout_refunds && row(chip("Refund a sample ticket", () => start(TICKET))),
    "An invoice":
      may("operator") &&
      row(
        invoice("Pay an invoice by bank", "example-print", PRINTER, "EUR", `Pay ${PRINTER.name} 240 EUR`),
        invoice("Pay a sample invoice", "example-hosting", HOST, session.me.default_currency),
      ),
  });
}

/** Each has a new number. */
const printed = ({ name, bank_account: bank }, currency) => `${name}
Invoice number: EX-${Date.now() % 1_000_000}
Services, one year   ${currency} 200
Tax   ${currency} 40
Total due   ${currency} 240
${bank ? `IBAN ${bank.iban}` : ""}`;
