// The pieces that show a set of traces wherever it appears: its list, shares and slowest traces.

import { page } from "../api/page.js";
import { messageOf, requestJson, withParams } from "../api/request.js";
import { counted, formatCount, formatDuration, formatPercent } from "../logic/format.js";
import { listedIds, memberParams } from "../logic/trace-set.js";
import { openDialog } from "../ui/dialog.js";
import { element, linkButton } from "../ui/dom.js";

/** @import { Spread, TraceSet } from "../api/set-types.js" */
/** @import { State } from "../logic/state.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Session } from "./session.js" */

/**
 * A link that leaves the set. An embed opens it in a new tab.
 * @param {Session} session
 * @param {string} path
 * @param {Child} content
 * @param {string} [title]
 */
export function pageLink({ embedded }, path, content, title) {
  const target = embedded ? { target: "_blank", rel: "noopener noreferrer" } : {};
  return element("a", { href: page.base + path, title, ...target }, content);
}

/**
 * The list of traces takes no ids, so this dialog stands in for it.
 * @param {Session} session
 * @param {string[]} ids
 */
async function openListedTraces(session, ids) {
  const links = ids.map((id) => pageLink(session, `/t/${id}`, id.slice(0, 8)));
  const items = links.map((link) => element("li", {}, link));
  const list = element("ul", { class: "listed-traces" }, items);
  const dialog = openDialog(counted(ids.length, "chosen trace"), list);
  // A signed link gives no access to single traces.
  if (session.embedded) return;
  for (const [index, id] of ids.entries()) {
    if (!dialog.open) return;
    await requestJson(`${page.base}/api/v1/traces/${id}`).then(
      ({ title }) => (links[index].textContent = title),
      (error) => items[index].append(" ", element("span", { class: "muted" }, messageOf(error))),
    );
  }
}

/**
 * @param {Session} session
 * @param {TraceSet} set
 * @param {string} label
 */
export function listLink(session, { choice }, label) {
  const ids = listedIds(choice);
  return ids.length
    ? linkButton(label, () => openListedTraces(session, ids))
    : pageLink(session, withParams("/", choice), label);
}

/**
 * The greatest time, as a link to the trace that has it.
 * @param {Session} session
 * @param {Spread} spread
 * @param {Partial<State>} view What to show of that trace.
 */
export function slowestLink(session, { slowest_ns, slowest_trace }, view) {
  if (!slowest_trace) return "–";
  if (page.isOffline) return element("span", { title: slowest_trace }, formatDuration(slowest_ns));
  const path = withParams(`/t/${slowest_trace}`, memberParams(session.state, view));
  return pageLink(session, path, formatDuration(slowest_ns), "Open the slowest trace");
}

/**
 * Such as "3 of 12 traces (25.0%)".
 * @param {number} traces
 * @param {number} traceCount
 */
export function describeShare(traces, traceCount) {
  const share = formatPercent(traces, traceCount);
  return `${formatCount(traces)} of ${counted(traceCount, "trace")} (${share})`;
}

/**
 * Stands beside a sum that only some of a set's traces add to.
 * @param {Session} session
 * @param {{ traces?: number }} row
 */
export function shareNote({ trace }, { traces }) {
  const traceCount = trace.set?.trace_count;
  if (!traces || !traceCount || traces >= traceCount) return null;
  const title = `In ${describeShare(traces, traceCount)}`;
  return element("span", { class: "share-note muted", title }, `in ${formatPercent(traces, traceCount)}`);
}

export function spreadHeads() {
  return ["Traces", "P50", "P90", "Slowest"].map((text) =>
    element("th", { scope: "col", class: "number muted" }, text),
  );
}

/**
 * The cells under `spreadHeads`.
 * @param {Session} session
 * @param {Spread} spread
 * @param {number} traceCount
 * @param {Partial<State>} view What to show of the slowest trace.
 */
export function spreadCells(session, spread, traceCount, view) {
  const { traces, p50_ns, p90_ns } = spread;
  const title = describeShare(traces, traceCount);
  return [
    element("td", { class: "number", title }, formatPercent(traces, traceCount)),
    ...[p50_ns, p90_ns].map((ns) => element("td", { class: "number" }, traces ? formatDuration(ns) : "–")),
    element("td", { class: "number" }, slowestLink(session, spread, view)),
  ];
}

/**
 * Stands in the Timeline tab.
 * @param {Session} session
 * @param {TraceSet} set
 */
export function createNoTimeline(session, set) {
  const reason =
    "These traces were recorded at different times, so they have no common timeline. Open one of them to see its own.";
  const flame = element("button", { onclick: () => session.update({ tab: "flame" }) }, "Show the flame graph");
  const card = element(
    "div",
    { class: "card status-card" },
    element("p", {}, reason),
    element("div", { class: "row" }, flame, listLink(session, set, "List the traces")),
  );
  const status = element("div", { class: "status", "data-status": "empty" }, card);
  return { element: element("div", {}, status), update() {}, leave() {} };
}
