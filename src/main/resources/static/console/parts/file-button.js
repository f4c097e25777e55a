import { h } from "../core/dom.js";
import { alertTo } from "./dialogs.js";
import { button } from "./widgets.js";

/** A button that asks for a file and hands it to `take`. It takes no second file until that has finished. */
export function fileButton(label, take, attributes) {
  const input = h("input", { type: "file", hidden: true, "aria-label": label, onchange });
  const opener = button(label, () => opener.hasAttribute("aria-busy") || input.click(), attributes);

  async function onchange() {
    const [file] = input.files;
    opener.setAttribute("aria-busy", "true");
    await take(file).catch(alertTo(`${file.name} was not taken`));
    opener.removeAttribute("aria-busy");
    input.value = "";
  }

  return [input, opener];
}
