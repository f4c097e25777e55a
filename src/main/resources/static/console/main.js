// Finds out who is calling, then shows the page that the address names.
import { get } from "./core/api.js";
import { h } from "./core/dom.js";
import { stopPolling } from "./core/live.js";
import { session } from "./core/session.js";
import { approvalsPage } from "./pages/approvals.js";
import { circuitsPage } from "./pages/circuits.js";
import { payeesPage } from "./pages/payees.js";
import { paymentPage } from "./pages/payment.js";
import { paymentsPage } from "./pages/payments.js";
import { runPage } from "./pages/run.js";
import { runsPage } from "./pages/runs.js";
import { signInPage } from "./pages/sign-in.js";
import { tryPage } from "./pages/try.js";
import { workflowPage } from "./pages/workflow.js";
import { workflowsPage } from "./pages/workflows.js";
import { showShell, updateNav } from "./parts/shell.js";
import { button, heading, notice } from "./parts/widgets.js";

const SECTIONS = [
  { path: "", label: "Try it", icon: "send", page: tryPage },
  { path: "circuits", label: "Circuits", icon: "pulse", page: circuitsPage },
  { path: "payments", label: "Payments", icon: "card", page: paymentsPage, detail: paymentPage },
  { path: "approvals", label: "Approvals", icon: "shield", page: approvalsPage },
  { path: "runs", label: "Runs", icon: "list", page: runsPage, detail: runPage },
  { path: "workflows", label: "Workflows", icon: "branch", page: workflowsPage, detail: workflowPage },
  { path: "payees", label: "Payees", icon: "person", page: payeesPage },
];

const main = document.getElementById("page");

function show(build) {
  stopPolling(main);
  document.querySelector("dialog")?.close();
  main.replaceChildren(h("div", { class: "stack" }, build()));
}

function route() {
  const [, path = "", id, query] = location.hash.match(/^#\/([a-z]*)(?:\/(\w+))?(?:\?(.*))?$/) ?? [];
  const section = SECTIONS.find((candidate) => candidate.path === path) ?? SECTIONS[0];
  show(() => (id && section.detail ? section.detail(id) : section.page(new URLSearchParams(query))));
  updateNav(section);
}

async function start() {
  try {
    session.me = await get("/me");
  } catch (failure) {
    if (failure.status === 401) {
      show(() => signInPage(start));
      main.querySelector("input").focus();
    } else {
      show(() => [heading("The console cannot start"), notice("bad", failure.message, button("Try again", start))]);
    }
    return;
  }
  showShell(SECTIONS);
  route();
}

addEventListener("hashchange", () => {
  if (session.me) {
    route();
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
});

// A fast reply can put another control under the pointer before the second click of a double click lands.
addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("button, a")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

// Likewise, an Enter key that is held down would walk through one confirmation after another.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") {
    event.preventDefault();
  }
});

document.getElementById("skip").onclick = () => main.focus();
start();
