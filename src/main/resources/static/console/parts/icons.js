import { h } from "../core/dom.js";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5z";

// The first five are tones. Each has a shape of its own, so that colour is never the only sign.
const PATHS = {
  good: `${RING}M5.3 8.2l1.9 1.9l3.5-4`,
  bad: `${RING}M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4`,
  warn: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  wait: `${RING}M8 4.8v3.4l2.2 1.3`,
  plain: `${RING}M8 7.25a.75.75 0 1 0 0 1.5a.75.75 0 1 0 0-1.5z`,
  send: "M14 2l-4 12l-2.5-5.5l-5.5-2.5zM14 2l-6.5 6.5",
  pulse: "M1.5 8h3l2-5l3 10l2-5h3",
  card: "M1.75 3.5h12.5v9h-12.5zM1.75 6.5h12.5M4.5 10h2",
  shield: "M8 1.75l5.25 2v4c0 3.2-2.2 5.4-5.25 6.5c-3.05-1.1-5.25-3.3-5.25-6.5v-4zM5.8 8l1.6 1.6l2.8-3.2",
  list: "M6 4h8M6 8h8M6 12h8M2.5 4h.5M2.5 8h.5M2.5 12h.5",
  branch: "M2 2h4.5v4h-4.5zM9.5 10h4.5v4h-4.5zM4.25 6v6h5.25",
  person: "M8 2a2.75 2.75 0 1 0 0 5.5a2.75 2.75 0 1 0 0-5.5zM2.75 14c.5-5.2 10-5.2 10.5 0",
  chart: "M2 14h12M4 11v-3M8 11v-8M12 11v-5",
  key: "M5.25 7.5a3.25 3.25 0 1 0 0 6.5a3.25 3.25 0 1 0 0-6.5zM7.6 8.4l6-6M11.5 4.5l2 2",
  stack: "M8 2l6 3l-6 3l-6-3zM2 8l6 3l6-3M2 11l6 3l6-3",
  bank: "M2 6l6-4l6 4zM4 8.5v3M8 8.5v3M12 8.5v3M2 14h12",
  book: "M3 1.75h10v12.5h-10zM5.5 5h5M5.5 8h5M5.5 11h3",
};

export const icon = (name) => h("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, h("path", { d: PATHS[name] }));
