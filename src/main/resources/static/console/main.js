// Finds out who is calling, then shows the page that the address names.
import { get } from "./core/api.js";
import { followConfirmations } from "./core/confirmations.js";
import { h } from "./core/dom.js";
import { stopPolling } from "./core/live.js";
import { may, session, takeKeyOfAnotherTab } from "./core/session.js";
import { agentPage } from "./pages/agent.js";
import { agentsPage } from "./pages/agents.js";
import { approvalPage, approvalsPage } from "./pages/approvals.js";
import { auditPage } from "./pages/audit.js";
import { bankPage } from "./pages/bank.js";
import { batchPage } from "./pages/batch.js";
import { batchesPage } from "./pages/batches.js";
import { circuitsPage } from "./pages/circuits.js";
import { overviewPage } from "./pages/overview.js";
import { payeesPage } from "./pages/payees.js";
import { paymentPage } from "./pages/payment.js";
import { paymentsPage } from "./pages/payments.js";
import { runPage } from "./pages/run.js";
import { runsPage } from "./pages/runs.js";
import { finishSingleSignOn, signInPage } from "./pages/sign-in.js";
import { tryPage } from "./pages/try.js";
import { workflowPage } from "./pages/workflow.js";
import { workflowsPage } from "./pages/workflows.js";
import { alertTo } from "./parts/dialogs.js";
import { showShell, updateNav } from "./parts/shell.js";
import { button, heading, notice } from "./parts/widgets.js";

const STAFF = ["operator", "admin"];

const SECTIONS = [
  { path: "", label: "Try it", icon: "send", page: tryPage },
  { path: "overview", label: "Overview", icon: "chart", page: overviewPage },
  { path: "payments", label: "Payments", icon: "card", page: paymentsPage, detail: paymentPage },
  { path: "approvals", label: "Approvals", icon: "shield", page: approvalsPage, detail: approvalPage },
  { path: "batches", label: "Payment runs", icon: "stack", page: batchesPage, detail: batchPage },
  { path: "bank", label: "Bank", icon: "bank", page: bankPage, roles: ["operator"] },
  { path: "agents", label: "Agents", icon: "key", page: agentsPage, detail: agentPage, roles: STAFF },
  { path: "payees", label: "Payees", icon: "person", page: payeesPage },
  { path: "workflows", label: "Workflows", icon: "branch", page: workflowsPage, detail: workflowPage },
  { path: "runs", label: "Runs", icon: "list", page: runsPage, detail: runPage },
  { path: "circuits", label: "Circuits", icon: "pulse", page: circuitsPage },
  { path: "audit", label: "Audit trail", icon: "book", page: auditPage, roles: [...STAFF, "viewer"] },
];

const main = document.getElementById("page");

const allowed = ({ roles }) => !roles || may(...roles);

function show(build) {
  stopPolling(main);
  document.querySelector("dialog")?.close();
  main.replaceChildren(h("div", { class: "stack" }, build()));
}

function route() {
  const [, path = "", id, query] = location.hash.match(/^#\/([a-z]*)(?:\/(\w[\w.-]*))?(?:\?(.*))?$/) ?? [];
  const section = SECTIONS.find((candidate) => candidate.path === path) ?? SECTIONS[0];
  if (allowed(section)) {
    show(() => (id && section.detail ? section.detail(id) : section.page(new URLSearchParams(query))));
  } else {
    show(() => [
      heading(section.label),
      notice("plain", `This page takes the ${section.roles.join(" or the ")} role.`),
    ]);
  }
  updateNav(section);
  document.querySelector("#nav [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  restoreScroll(main.firstChild, history.state?.scrollY ?? 0);
}

/** A page is empty until its data has come, so the browser could not do this by itself. */
function restoreScroll(page, y) {
  if (page.isConnected) {
    scrollTo(0, y);
    if (y > 0 && page.querySelector("[aria-busy]")) {
      setTimeout(() => restoreScroll(page, y), 50);
    }
  }
}

async function start() {
  try {
    session.me = await get("/me");
  } catch (failure) {
    if (failure.status === 401 && (await takeKeyOfAnotherTab())) {
      await start();
    } else if ([401, 403].includes(failure.status)) {
      const page = await signInPage(start, failure);
      show(() => page);
      main.querySelector("button, input").focus();
    } else {
      show(() => [heading("The console cannot start"), notice("bad", failure.message, button("Try again", start))]);
    }
    return;
  }
  showShell(() => SECTIONS.filter(allowed), route);
  route();
  followConfirmations();
}

history.scrollRestoration = "manual";

addEventListener("hashchange", () => {
  if (session.me) {
    route();
    main.focus({ preventScroll: true });
  }
});

addEventListener("click", (event) => event.target.closest("a[href^='#']") && history.replaceState({ scrollY }, ""));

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

// The browser cannot point at a wrong field while its section is closed.
addEventListener("invalid", (event) => event.target.closest("details")?.setAttribute("open", ""), { capture: true });

// A page that takes dropped files has handled the event by now. The browser would open the file in place of the console.
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (event.dataTransfer.files.length > 0 && !event.defaultPrevented) {
    event.preventDefault();
    alertTo("The file was not taken")(
      new Error("Drop an invoice on Try it. Other pages have a button for their files."),
    );
  }
});

document.getElementById("skip").onclick = () => main.focus();
finishSingleSignOn().then(start);
