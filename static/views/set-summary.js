// What the Summary tab shows of a set: spreads in place of times, and what was left out.

import { page } from "../api/page.js";
import { withParams } from "../api/request.js";
import { counted, formatCount, formatDuration, formatPercent } from "../logic/format.js";
import { methodId } from "../logic/names.js";
import { NO_SELECTION, stateParams } from "../logic/state.js";
import { listedIds, valuesOf } from "../logic/trace-set.js";
import { element } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { definitionList } from "../ui/widgets.js";
import { NO_FINDINGS, NO_LAUNCH, linkTo, shareLine } from "./findings.js";
import { methodLine } from "./method-parts.js";
import { describeShare, listLink, pageLink, slowestLink, spreadCells, spreadHeads } from "./set-parts.js";

/** @import { SetFinding, SetFindingsReply, SetNote, SetPhase, SetShare, TraceSet } from "../api/set-types.js" */
/** @import { Session } from "./session.js" */

/**
 * Each reason with its traces.
 * @param {Session} session
 * @param {SetNote[]} notes
 */
export function noteList(session, notes) {
  const items = notes.map(({ code, count, message, examples }) => {
    /** @param {string} id */
    const link = (id) =>
      code === "trace_not_found" ? id.slice(0, 8) : pageLink(session, `/t/${id}`, id.slice(0, 8));
    const ids = examples.flatMap((id) => [" ", page.isOffline ? id : link(id)]);
    const text = element(
      "div",
      {},
      element("p", {}, element("strong", {}, `${counted(count, "trace")}: `), message),
      element("p", { class: "examples" }, count > examples.length && "Such as", ids),
    );
    return element("li", { class: "notice" }, icon("warning"), text);
  });
  return element("ul", { class: "warnings" }, items);
}

/**
 * @param {Session} session
 * @param {string} relation
 * @param {SetShare} share
 * @param {number} traceCount
 */
function shareItem(session, relation, share, traceCount) {
  // Findings are about whole stacks, so a filter could hide the method.
  const unfiltered = { transforms: [], categories: [], search: "", ...NO_SELECTION };
  const params = stateParams({ ...session.state, ...unfiltered, tab: "flame", method: methodId(share) });
  const link = linkTo(session, { viewer_query: withParams("", params).slice(1) }, methodLine(share));
  const title = describeShare(share.traces, traceCount);
  const traces = element("span", { class: "muted", title }, `in ${formatPercent(share.traces, traceCount)}`);
  return shareLine(share.p50_ns, relation, link, traces);
}

/**
 * @param {Session} session
 * @param {SetFinding} finding
 * @param {number} traceCount
 */
function findingItem(session, finding, traceCount) {
  /** @type {(label: string, relation: string, shares: SetShare[]) => HTMLElement | false} */
  const list = (label, relation, shares) =>
    shares.length > 0 &&
    element(
      "ul",
      { class: "shares blame", "aria-label": label },
      shares.map((share) => shareItem(session, relation, share, traceCount)),
    );
  const share = element("span", { class: "muted" }, `in ${describeShare(finding.traces, traceCount)}`);
  return element(
    "li",
    { "data-rule": finding.rule },
    element("strong", { class: "number", title: "P50" }, formatDuration(finding.p50_ns)),
    element("h3", {}, finding.title, share),
    element(
      "p",
      { class: "muted" },
      `P90 ${formatDuration(finding.p90_ns)} · slowest `,
      slowestLink(session, finding, { tab: "summary" }),
      ` · ${formatDuration(finding.time_ns)} in all`,
    ),
    element("p", {}, finding.advice),
    list("To blame", "from", finding.blame),
    list("Spent in", "in", finding.methods),
  );
}

/**
 * @param {Session} session
 * @param {SetFindingsReply} reply
 */
export function spreadFindingList(session, { findings, trace_count }) {
  if (!findings.length) return [element("p", {}, NO_FINDINGS)];
  const items = findings.map((finding) => findingItem(session, finding, trace_count));
  return [
    element("p", { class: "muted" }, "Each time is the P50 of the traces that have it. Rare findings come last."),
    element("ol", { class: "findings" }, items),
  ];
}

/**
 * @param {Session} session
 * @param {SetFindingsReply} reply
 */
export function spreadStartupTable(session, { launch, startup, trace_count }) {
  if (!launch) return element("p", { class: "muted" }, NO_LAUNCH);
  /** @param {SetPhase} phase */
  function row(phase) {
    const partly = `Only partly recorded in ${counted(phase.partial_traces, "trace")}`;
    return element(
      "tr",
      { "data-phase": phase === launch ? "launch" : phase.phase },
      element(
        "th",
        { scope: "row" },
        phase.title,
        phase.partial_traces > 0 &&
          element("span", { class: "badge warning", title: partly }, `${formatCount(phase.partial_traces)} partial`),
      ),
      spreadCells(session, phase, trace_count, { tab: "summary" }),
    );
  }
  const head = element("tr", {}, element("td"), spreadHeads());
  return element("table", { class: "phases spreads" }, head, [launch, ...startup].map(row));
}

/**
 * Which traces the set holds.
 * @param {Session} session
 * @param {TraceSet} set
 */
export function choiceList(session, set) {
  const { choice, trace_count, label_keys } = set;
  const idCount = listedIds(choice).length;
  return definitionList([
    ["Added up", [`${counted(trace_count, "trace")} · `, listLink(session, set, "List them")]],
    ["Chosen", choice.length ? idCount > 0 && `${formatCount(idCount)}, one by one` : "every stored trace"],
    ["Labels", valuesOf(choice, "label").join(", ")],
    ["Words", valuesOf(choice, "q").join(" ")],
    ["Since", valuesOf(choice, "since").join()],
    ["Until", valuesOf(choice, "until").join()],
    ["Their label keys", label_keys.join(", ")],
  ]);
}
