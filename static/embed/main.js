// The page at /embed/ID: one view under a thin bar, for a frame in someone else's page.

import { page } from "../api/page.js";
import { requestBytes } from "../api/request.js";
import { CATEGORY_LABELS } from "../logic/categories.js";
import { formatDuration } from "../logic/format.js";
import { describeScope, describeTransform, isSystemTrace, shownApp } from "../logic/selection.js";
import { MERGED_ID, describeCounts } from "../logic/trace-set.js";
import { byId, element, fill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { subscribeToTotals } from "../views/totals.js";
import { openView } from "../views/view-host.js";
import { REFRESH_MS, leaveWheelToHost, refreshWhileIdle } from "./frame.js";
import { mountHeaviest } from "./heaviest.js";

/** @import { Session } from "../views/session.js" */

/** @param {Session} session */
function mountBar(session) {
  const { trace } = session;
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

  session.subscribe(() => (link.href = session.link));
  subscribeToTotals(session, (totals) => {
    const { state } = session;
    const parts = [
      isSystemTrace(trace) && shownApp(trace),
      session.trace.set && describeCounts(session.trace.set),
      describeScope(trace, state),
      ...state.transforms.map(describeTransform),
      ...state.categories.map((name) => CATEGORY_LABELS[name]),
      totals?.idle_ns ? `${formatDuration(totals.idle_ns)} idle hidden` : "",
    ];
    byId("scope").textContent = byId("scope").title = parts.filter(Boolean).join(" · ");
  });
}

/**
 * Keeps a dashboard that stays open on the newest trace, or on the traces that a set has now.
 * @param {Session} session
 */
function followNewest({ client, trace }) {
  client.onSuperseded = () => location.reload();
  refreshWhileIdle(async () => {
    const newest = await client.resolve().catch(() => trace);
    if (newest.id !== trace.id || newest.set?.set_revision !== trace.set?.set_revision) location.reload();
  });
}

/** Only a page that loads is reloaded, since the browser's own error page would never try again. */
function waitForMatch() {
  const retry = () =>
    requestBytes(location.href).then(
      () => location.reload(),
      () => {},
    );
  setInterval(() => document.hidden || retry(), REFRESH_MS);
}

const followsUploads = ["latest", MERGED_ID].includes(page.traceId);

leaveWheelToHost();
const opened = await openView(byId("view"), { embedded: true });
if (opened) {
  const { session } = opened;
  if (followsUploads) followNewest(session);
  mountBar(session);
  mountHeaviest(session, byId("heaviest"));
} else if (followsUploads) {
  waitForMatch();
}
