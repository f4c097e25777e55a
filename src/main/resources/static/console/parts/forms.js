import { h } from "../core/dom.js";

export const field = (label, name, attributes, tag = "input") =>
  h("label", null, h("span", null, label), h(tag, { name, autocomplete: "off", ...attributes }));

/** `options` maps each value to its label. */
export function choice(label, name, options, chosen) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("label", null, h("span", null, label), h("select", { name }, Object.entries(options).map(option)));
}

export const checkbox = (label, name, checked) =>
  h(
    "label",
    { class: "tick" },
    h("input", { type: "checkbox", name, checked: Boolean(checked) }),
    h("span", null, label),
  );

/** `options` maps each value to its label. Read them back with `ticked`. */
export function checkboxes(legend, name, options, chosen) {
  const boxes = Object.entries(options).map(([value, label]) =>
    checkbox(label, `${name}:${value}`, chosen?.includes(value)),
  );
  return h("fieldset", null, h("legend", null, legend), h("div", { class: "ticks" }, boxes));
}

export const ticked = (values, name) =>
  Object.keys(values)
    .filter((key) => key.startsWith(`${name}:`))
    .map((key) => key.slice(name.length + 1));

/** A field for a list, with one item on each line. Read it back with `lines`. */
export function listField(label, name, items = []) {
  const element = field(label, name, { rows: 2 }, "textarea");
  element.querySelector("textarea").value = items.join("\n");
  return element;
}

export const lines = (text = "") => text.split(/\s*\n\s*/).filter(Boolean);

export const more = (summary, ...content) =>
  h("details", null, h("summary", null, summary), h("div", { class: "stack" }, content));

export const submit = (label, kind = "primary") => h("button", { type: "submit", class: kind }, label);

/** A form that hands `act` its filled-in values, and takes no second submission until that has finished. */
export function form(attributes, act, ...content) {
  async function onsubmit(event) {
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) {
      return;
    }
    // Not `disabled`, which would throw the keyboard's focus out of the form.
    element.setAttribute("aria-busy", "true");
    try {
      await act(valuesOf(element));
    } finally {
      element.removeAttribute("aria-busy");
    }
  }
  const element = h("form", { class: "stack", ...attributes, onsubmit }, content);
  return element;
}

export function valuesOf(element) {
  const trimmed = [...new FormData(element)]
    .filter(([, value]) => typeof value === "string")
    .map(([name, value]) => [name, value.trim()]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}
