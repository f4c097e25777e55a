// The sandbox's three jobs, each with an order that shows it.
import { send } from "../core/api.js";
import { may, session } from "../core/session.js";
import { button, facts, row } from "../parts/widgets.js";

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
  const chip = (label, onclick) => button(label, onclick, { class: "chip" });
  // The sample's seller is added to the directory, unless it is there already. Each sample has a new number.
  const invoice = (label, id, seller, write) =>
    chip(label, async () => {
      await send("PUT", `/payees/${id}`, seller, { "If-None-Match": "*" });
      start({}, { name: "a sample", document: { text: write(Date.now() % 1_000_000) } });
    });
  return facts({
    "A payment": row(examples().map((instruction) => chip(instruction, () => start({ instruction })))),
    "A ticket": session.me.checkout_refunds && row(chip("Refund a sample ticket", () => start(TICKET))),
    "An invoice":
      may("operator") &&
      row(
        invoice("Pay an e-invoice by bank", "example-print", PRINTER, electronic),
        invoice("Pay a sample invoice", "example-hosting", HOST, printed),
      ),
  });
}

function printed(number) {
  const currency = session.me.default_currency;
  return `${HOST.name}
Invoice number: EH-${number}
Web hosting, one year   ${currency} 200
Tax   ${currency} 40
Total due   ${currency} 240`;
}

const electronic = (number) => `<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
  xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
  xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
  <cbc:ID>EP-${number}</cbc:ID>
  <cbc:InvoiceTypeCode>380</cbc:InvoiceTypeCode>
  <cbc:DocumentCurrencyCode>EUR</cbc:DocumentCurrencyCode>
  <cac:AccountingSupplierParty><cac:Party><cac:PartyLegalEntity>
    <cbc:RegistrationName>${PRINTER.name}</cbc:RegistrationName>
  </cac:PartyLegalEntity></cac:Party></cac:AccountingSupplierParty>
  <cac:PaymentMeans><cac:PayeeFinancialAccount><cbc:ID>${PRINTER.bank_account.iban}</cbc:ID></cac:PayeeFinancialAccount></cac:PaymentMeans>
  <cac:LegalMonetaryTotal><cbc:PayableAmount currencyID="EUR">357.00</cbc:PayableAmount></cac:LegalMonetaryTotal>
</Invoice>`;
