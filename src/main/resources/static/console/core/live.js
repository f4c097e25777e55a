// Regions that keep themselves up to date. Fields that a person types in belong outside them.
import { notice } from "../parts/widgets.js";
import { clockTime } from "./calendar.js";
import { h, patch } from "./dom.js";

// Many writes in a row cause one refresh.
const QUIET_MS = 50;

const regions = new Set();

/**
 * An element that shows `render(await load())`, again every `everyMs` and after any write. Its `refresh()` reads now.
 * When a read fails, the last good one stays, marked as stale.
 */
export function live(load, render, { everyMs = 3000, inBackground = false, onFailure = staleNotice } = {}) {
  const element = h("div", { class: "stack", "aria-busy": "true" }, h("p", { class: "empty" }, "Loading…"));
  let last, timer;
  let latestRead = 0;

  /** Renders the last result again. */
  element.redraw = () => last && patch(element, render(last.data));

  /** For when `load` has come to read something else, so that the last result no longer answers it. */
  element.restart = () => {
    last = undefined;
    return element.refresh();
  };

  element.refresh = async () => {
    clearTimeout(timer);
    const read = ++latestRead;
    const result = await load().then(
      (data) => ({ data, at: new Date() }),
      (failure) => ({ failure }),
    );
    if (read !== latestRead || !regions.has(element)) {
      return;
    }
    timer = setTimeout(poll, everyMs);
    last = result.failure ? last : result;
    patch(element, result.failure ? onFailure(result.failure, last, render) : render(last.data));
    element.removeAttribute("aria-busy");
  };

  function poll() {
    if (regions.has(element) && (inBackground || !document.hidden)) {
      element.refresh();
    }
  }

  regions.add(element);
  element.refresh();
  return element;
}

export function stopPolling(within) {
  [...regions].filter((region) => within.contains(region)).forEach((region) => regions.delete(region));
}

function staleNotice(failure, last, render) {
  const age = last ? ` What follows is from ${clockTime(last.at)}.` : "";
  return [h("div", { "data-key": "stale" }, notice("bad", failure.message + age)), last && render(last.data)];
}

const refreshAll = () => regions.forEach((region) => region.refresh());
let afterWrites;
addEventListener("written", () => {
  clearTimeout(afterWrites);
  afterWrites = setTimeout(refreshAll, QUIET_MS);
});
document.addEventListener("visibilitychange", () => document.hidden || refreshAll());
