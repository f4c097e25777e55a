// A list that is filtered by a form and paged by the API's cursor. The filter is kept in the address.
import { h } from "../core/dom.js";
import { live } from "../core/live.js";
import { form, valuesOf } from "./forms.js";
import { button, empty, row } from "./widgets.js";

/** `load` takes the filter's values with a cursor, and `none` takes whether there is a filter. */
export function listing({ section, filters = [], load, render, none }) {
  let values = {};
  let cursors = [];

  function turnTo(pages) {
    cursors = pages;
    list.refresh();
  }

  function apply() {
    values = valuesOf(search);
    const query = new URLSearchParams(values).toString();
    history.replaceState(null, "", `#/${section}${query && `?${query}`}`);
    turnTo([]);
  }

  const pager = (next) =>
    (next || cursors.length > 0) &&
    row(
      cursors.length > 0 && button("Newer", () => turnTo(cursors.slice(0, -1))),
      next && button("Older", () => turnTo([...cursors.filter((cursor) => cursor !== next), next])),
    );

  const onchange = (event) => event.target.matches("select") && apply();
  const search = form({ class: "filters", role: "search", onchange }, apply, filters);
  values = valuesOf(search);
  const list = live(
    () => load({ ...values, cursor: cursors.at(-1) }),
    (page) => [
      page.data.length > 0 ? render(page.data) : empty(none(Object.keys(values).length > 0)),
      pager(page.next_cursor),
    ],
  );
  return h("section", { class: "card stack" }, filters.length > 0 && search, list);
}
