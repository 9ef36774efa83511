// The page at /embed/ID: one view under a thin bar, for a frame in someone else's page.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { CATEGORY_LABELS } from "../logic/categories.js";
import { formatDuration } from "../logic/format.js";
import { describeScope, describeTransform } from "../logic/selection.js";
import { byId, element, fill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { loadTotals } from "../views/totals.js";
import { openView } from "../views/view-host.js";
import { mountHeaviest } from "./heaviest.js";

/** @import { FlameReply } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

const NEWEST_CHECK_MS = 60_000;

/** @param {Session} session */
function mountBar(session) {
  const { trace } = session;
  const loader = new Loader();
  const link = element(
    "a",
    { class: "row", target: "_blank", rel: "noopener noreferrer" },
    "Full view",
    icon("external"),
  );
  const messages = trace.warnings.map(({ message }) => message).join("\n");
  const warning = element(
    "span",
    { class: "badge warning row", role: "img", title: messages, "aria-label": messages },
    icon("warning"),
  );
  byId("title").textContent = byId("title").title = trace.title;
  fill(byId("controls"), messages && warning, link);

  /** @param {FlameReply | null} totals */
  function showScope(totals) {
    const { state } = session;
    const parts = [
      describeScope(trace, state),
      ...state.transforms.map(describeTransform),
      ...state.categories.map((name) => CATEGORY_LABELS[name]),
      totals?.idle_ns ? `${formatDuration(totals.idle_ns)} idle hidden` : "",
    ];
    byId("scope").textContent = byId("scope").title = parts.filter(Boolean).join(" · ");
  }

  session.watch(() => {
    link.href = session.link;
    loader.load(
      session.query,
      (signal) => loadTotals(session, signal),
      showScope,
      () => showScope(null),
    );
  });
}

/** Until the frame is clicked or focused, nothing in it scrolls or zooms, so the wheel is the host page's. */
function leaveWheelToHost() {
  const { classList } = document.body;
  classList.add("inactive");
  addEventListener("pointerdown", () => classList.remove("inactive"));
  addEventListener("focusin", () => classList.remove("inactive"));
  addEventListener("blur", () => classList.add("inactive"));
}

/**
 * Keeps a dashboard that stays open on the newest trace, but not while someone is using the frame.
 * @param {Session} session
 */
function followNewest({ client, trace }) {
  client.onSuperseded = () => location.reload();
  setInterval(async () => {
    if (document.hidden || !document.body.classList.contains("inactive")) return;
    const newest = await client.resolve().catch(() => trace);
    if (newest.id !== trace.id) location.reload();
  }, NEWEST_CHECK_MS);
}

leaveWheelToHost();
const opened = await openView(byId("view"), { embedded: true });
if (opened) {
  const { session } = opened;
  if (page.traceId === "latest") followNewest(session);
  mountBar(session);
  mountHeaviest(session, byId("heaviest"));
}
