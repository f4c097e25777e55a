import { demand } from "../core/api.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { finish, formDialog } from "../parts/dialogs.js";
import { choice, field } from "../parts/forms.js";
import { facts, hint, notice } from "../parts/widgets.js";

export function erasePerson() {
  const who = choice("Who", "kind", { "": "Choose…", payee: "A payee", customer: "A customer" });
  who.lastChild.required = true;
  const content = [
    notice("warn", "Their names, accounts, memos, texts and documents are removed for good. Amounts and ids stay."),
    who,
    field("The payee's id, or the customer's id or e-mail address", "person", { required: true }),
    field("Reason, without their name", "reason", { required: true }),
  ];
  formDialog(
    { title: "Erase a person", content, verb: "Erase", danger: true },
    async ({ kind, person, reason }, { dialog }) => {
      const { removed, remains } = await demand("POST", "/erasures", { [kind]: person, reason });
      const changed = Object.entries(removed).filter(([, number]) => number > 0);
      finish(
        dialog,
        changed.length > 0
          ? [
              notice("good", "Erased from these records."),
              facts(Object.fromEntries(changed.map(([name, number]) => [words(name), `${number}`]))),
            ]
          : notice("plain", "Nothing about this person was found."),
        h("h3", null, "What remains"),
        remains.map((text) => hint(text)),
      );
    },
  );
}
