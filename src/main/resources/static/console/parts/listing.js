// A list that is filtered by a form and paged by the API's cursor. Both are kept in the address, so Back finds its place.
import { download, withQuery } from "../core/api.js";
import { focus, h } from "../core/dom.js";
import { live } from "../core/live.js";
import { alertTo } from "./dialogs.js";
import { field, form, valuesOf } from "./forms.js";
import { button, empty, row } from "./widgets.js";

/** `load` takes the filter's values with a cursor, `none` takes whether there is a filter and its values, and `actions` takes a function that gives its values. */
export function listing({ section, query, filters = [], load, render, none, actions, turns = ["Newer", "Older"] }) {
  let cursors = query.get("pages")?.split(",") ?? [];

  function show(pages) {
    cursors = pages;
    history.replaceState(null, "", withQuery(`#/${section}`, { ...values, pages: cursors.join(",") }));
    return list.restart();
  }

  async function turnTo(pages) {
    await show(pages);
    focus(list);
    list.scrollIntoView();
  }

  function apply() {
    values = valuesOf(search);
    show([]);
  }

  /** What is in the form counts, even if it has not been searched for yet. */
  function current() {
    if (JSON.stringify(valuesOf(search)) !== JSON.stringify(values)) {
      apply();
    }
    return values;
  }

  const pager = (next) => [
    cursors.length > 0 && button(turns[0], () => turnTo(cursors.slice(0, -1))),
    next && button(turns[1], () => turnTo([...cursors.filter((cursor) => cursor !== next), next])),
  ];

  const onchange = (event) => event.target.matches("select, [type=date]") && apply();
  const search = form({ class: "filters", role: "search", onchange }, apply, filters);
  let values = valuesOf(search);
  const list = live(
    async () => ({ ...(await load({ ...values, cursor: cursors.at(-1) })), values }),
    (page) => [
      page.data.length > 0 ? render(page.data, page) : empty(none(Object.keys(page.values).length > 0, page.values)),
      row(pager(page.next_cursor), page.data.length > 0 && actions?.(current)),
    ],
  );
  return h("section", { class: "card stack" }, filters.length > 0 && search, list);
}

/** Buttons that save what `parameters()` selects, in either form of CSV. */
export function exportButtons(path, parameters, name, label = "Export as CSV") {
  const save = async (delimiter) => download(path, { ...parameters(), delimiter }, name);
  const saver = (delimiter) => () => save(delimiter).catch(alertTo("The export failed"));
  return [
    button(label, saver()),
    button("With semicolons", saver("semicolon"), { title: "For a spreadsheet that writes 1,50" }),
  ];
}

export const searchField = (label, name, query, attributes) =>
  field(label, name, { type: "search", value: query.get(name), ...attributes });

export const dayFields = (query) =>
  h(
    "div",
    { class: "days" },
    field("From", "from", { type: "date", max: "9999-12-31", value: query.get("from") }),
    field("To", "to", { type: "date", max: "9999-12-30", value: query.get("to") }),
  );

/** The options of a select that may be left open. */
export const anyOf = (values, label) => ({
  "": "Any",
  ...Object.fromEntries(values.map((value) => [value, label(value)])),
});
