import { may, onSandbox } from "../core/session.js";
import { card, columns, heading, notice, stack } from "../parts/widgets.js";
import { composer } from "./try-composer.js";
import { limitsCard } from "./try-limits.js";
import { outageCard, sandboxCard } from "./try-outage.js";

export function tryPage() {
  const pay = may("client") ? composer() : card("Make a payment", notice("plain", "Paying takes the client role."));
  const faults = onSandbox() && may("operator");
  return [
    heading("Try it", "Say what to pay, or drop an invoice in. See how it was read before any money moves."),
    columns(pay, faults ? stack(outageCard(), sandboxCard()) : may("client") && limitsCard()),
  ];
}

// An invoice can be dropped or pasted anywhere on this page.
for (const type of ["drop", "paste"]) {
  document.addEventListener(type, (event) => {
    if (!document.querySelector("dialog[open]")) {
      document.querySelector(".conversation")?.parentElement.take(event);
    }
  });
}
