import { h } from "../core/dom.js";

export const field = (label, name, attributes, tag = "input") =>
  h("label", null, h("span", null, label), h(tag, { name, autocomplete: "off", ...attributes }));

/** `options` maps each value to its label. */
export function choice(label, name, options, chosen) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("label", null, h("span", null, label), h("select", { name }, Object.entries(options).map(option)));
}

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
  const trimmed = [...new FormData(element)].map(([name, value]) => [name, value.trim()]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}
