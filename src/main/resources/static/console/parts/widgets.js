// The small pieces that pages are made of. A tone is good, bad, warn, wait or plain.
import { fullTime } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { ago } from "../core/format.js";
import { icon } from "./icons.js";

export const heading = (title, about, ...actions) =>
  h("div", { class: "heading" }, h("div", null, h("h1", null, title), about && hint(about)), row(actions));

export const card = (title, ...content) =>
  h("section", { class: "card stack", "data-key": title }, h("h2", null, title), content);

export const row = (...content) => h("div", { class: "row" }, content);

export const columns = (...content) => h("div", { class: "columns" }, content);

export const stack = (...content) => h("div", { class: "stack" }, content);

export const hint = (...text) => h("p", { class: "hint" }, text);

export const empty = (text) => h("p", { class: "empty" }, text);

export const badge = (tone, text) => h("span", { class: `badge ${tone}` }, icon(tone), text);

export const notice = (tone, text, ...actions) =>
  h("div", { class: `notice ${tone}`, role: tone === "bad" && "alert" }, icon(tone), h("p", null, text), actions);

export const button = (label, onclick, attributes) =>
  h("button", { type: "button", "data-key": label, onclick, ...attributes }, label);

export const code = (text) => text && h("code", null, text);

/** Someone's own words, kept apart so that right-to-left marks in them cannot reorder ours. */
export const own = (text) => text && h("bdi", null, text);

export const quote = (text) => h("blockquote", null, own(text) ?? "No words are kept for this run.");

export const link = (section, id, label = code(id)) =>
  id && h("a", { href: `#/${section}/${encodeURIComponent(id)}` }, label);

export const at = (time) => h("time", { datetime: time, title: ago(time) }, fullTime(time));

export const when = (time) => h("time", { datetime: time, title: fullTime(time) }, ago(time));

export const meter = (used, most, tone) =>
  h("progress", { class: tone, value: used, max: most || 1, "aria-hidden": "true" });

export const json = (value) => h("pre", null, JSON.stringify(value, null, 2));

/** Labels with their values. Those without a value are left out. */
export const facts = (pairs) =>
  h(
    "dl",
    null,
    Object.entries(pairs)
      .filter(([, value]) => value)
      .map(([label, value]) => h("div", { "data-key": label }, h("dt", null, label), h("dd", null, value))),
  );

/** `cells` maps each column's label to the function that fills it. */
export function table(items, cells, keyOf = (item) => item.id) {
  const labels = Object.keys(cells);
  const header = labels.map((label) => h("th", { scope: "col", "data-label": label }, label));
  const line = (item) => labels.map((label) => h("td", { "data-label": label }, h("div", null, cells[label](item))));
  const lines = items.map((item) => h("tr", { "data-key": keyOf(item) }, line(item)));
  return h(
    "table",
    { class: (labels.length > 3 || "Actions" in cells) && "wide" },
    h("thead", null, h("tr", null, header)),
    h("tbody", null, lines),
  );
}

/** Each entry has a tone and a title, and may have a key, a text, an aside such as a time, and more below. */
export const timeline = (entries) => h("ol", { class: "timeline" }, entries.map(timelineEntry));

function timelineEntry({ key, tone, title, text, aside, more }) {
  const top = h("div", { class: "top" }, h("strong", null, title), aside && h("span", null, aside));
  return h("li", { class: tone, "data-key": key }, icon(tone), h("div", null, top, text && hint(text), more));
}

/** A small button. With `pressed`, it is one that stays on or off. */
export const chip = (label, onclick, pressed) =>
  button(label, onclick, { class: "chip", "aria-pressed": pressed?.toString() });
