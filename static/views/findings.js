// The findings and the start-up's phases, as the Summary tab shows them.

import { page } from "../api/page.js";
import { counted, formatDuration, formatInstant, formatPercent } from "../logic/format.js";
import { parseState } from "../logic/state.js";
import { element } from "../ui/dom.js";
import { methodLine } from "./method-parts.js";

/** @import { Finding, FindingsReply, Phase, Place } from "../api/answer-types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Session } from "./session.js" */

/** Findings are about whole stacks, so the viewer's filters do not apply. */
const FILTERS = ["hide_idle", "hide_assumed", "transform", "category", "search"];

/** The Recording section says this already. */
const UNSHOWN_NOTES = ["sampled"];

/** @param {Session} session */
export function findingsParams(session) {
  return session.query.filter(([name]) => !FILTERS.includes(name));
}

/**
 * Goes to the place without loading the page again, unless the click asks for a new tab.
 * @param {Session} session
 * @param {Place} place
 * @param {...Child} content
 */
function linkTo(session, { viewer_query: query }, ...content) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { theme, overrides } = session.state;
    session.update({ ...parseState(query), theme, overrides });
  };
  return element("a", { href: `${page.base}/t/${session.trace.id}?${query}`, onclick }, content);
}

/**
 * @param {Session} session
 * @param {FindingsReply} reply
 */
export function findingList(session, { findings, notes, busy_ns: busyNs }) {
  return [
    ...notes
      .filter(({ code }) => !UNSHOWN_NOTES.includes(code))
      .map(({ message }) => element("p", { class: "notice" }, message)),
    findings.length
      ? element(
          "ol",
          { class: "findings" },
          findings.map((finding) => findingItem(session, finding, busyNs)),
        )
      : element("p", {}, "None of the known costs is in this selection."),
  ];
}

/** @param {number} ns */
function instant(ns) {
  return ns ? formatInstant(ns, 1e6, Math.max(ns, 1e6)) : "the start";
}

/**
 * @param {Session} session
 * @param {Finding} finding
 * @param {number} busyNs
 */
function findingItem(session, finding, busyNs) {
  const { title, time_ns: timeNs, calls, advice, blame, longest } = finding;
  const facts = longest.length
    ? [`at ${instant(finding.from_ns)}`]
    : [
        `${formatPercent(timeNs, busyNs)} of the time outside idle`,
        calls && counted(calls, "call"),
      ];
  const blamed = blame.map((share) =>
    element(
      "li",
      {},
      element("span", { class: "number muted" }, formatDuration(share.time_ns)),
      linkTo(session, share, methodLine({ ...share, category: "app" })),
    ),
  );
  return element(
    "li",
    { "data-rule": finding.rule },
    element("strong", { class: "number" }, formatDuration(timeNs)),
    element(
      "h3",
      {},
      linkTo(session, finding, title),
      element("span", { class: "muted" }, facts.filter(Boolean).join(" · ")),
    ),
    element("p", {}, advice),
    blame.length
      ? element("ul", { class: "blame", "aria-label": "To blame" }, blamed)
      : element("p", { class: "muted" }, "None of the app’s own code is on these stacks."),
    longest.length > 1 &&
      element(
        "p",
        { class: "muted next-longest" },
        "Next:",
        longest
          .slice(1)
          .map((call) => linkTo(session, call, formatDuration(call.to_ns - call.from_ns))),
      ),
  );
}

/**
 * @param {Session} session
 * @param {FindingsReply} reply
 */
export function startupTable(session, { startup }) {
  const known = startup.filter(({ status }) => status !== "missing");
  if (!known.length)
    return element("p", { class: "muted" }, "Every phase is missing from this selection.");
  const fromNs = Math.min(...known.map((phase) => phase.from_ns));
  const lengthNs = Math.max(...known.map((phase) => phase.to_ns)) - fromNs;
  const heads = ["Wall", "CPU"].map((text) => element("th", { class: "number muted" }, text));
  return element(
    "table",
    { class: "phases" },
    element("tr", {}, element("td"), heads, element("td")),
    startup.map((phase) => phaseRow(session, phase, fromNs, lengthNs)),
  );
}

/**
 * @param {Session} session
 * @param {Phase} phase
 * @param {number} fromNs Where the bars' axis starts.
 * @param {number} lengthNs
 */
function phaseRow(session, phase, fromNs, lengthNs) {
  if (phase.status === "missing") {
    return element(
      "tr",
      { class: "muted" },
      element("th", { scope: "row" }, phase.title),
      element("td", { colspan: 3, class: "missing" }, "missing from the recording"),
    );
  }
  const isSpread = (phase.wall_ns ?? phase.cpu_ns ?? 0) < phase.to_ns - phase.from_ns;
  const bar = element("span", {
    class: isSpread ? "phase-bar spread" : "phase-bar",
    title: `${isSpread ? "Several calls, from" : "From"} ${instant(phase.from_ns)} to ${instant(phase.to_ns)}`,
  });
  if (isSpread) bar.append(element("span", { class: "clipped" }, "several calls"));
  bar.style.marginLeft = `${(100 * (phase.from_ns - fromNs)) / lengthNs}%`;
  bar.style.width = `${(100 * (phase.to_ns - phase.from_ns)) / lengthNs}%`;
  const partly =
    phase.status === "partial" &&
    element("span", { class: "badge warning", title: "Only partly recorded" }, "partial");
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, linkTo(session, phase, phase.title), partly),
    [phase.wall_ns, phase.cpu_ns].map((ns) =>
      element("td", { class: "number" }, ns === null ? "–" : formatDuration(ns)),
    ),
    element("td", { class: "wide" }, bar),
  );
}
