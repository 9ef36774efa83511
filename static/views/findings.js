// The findings and the start-up's phases, as the Summary tab shows them.

import {
  counted,
  formatCount,
  formatDuration,
  formatInstant,
  formatPercent,
} from "../logic/format.js";
import { parseState, scopeText } from "../logic/state.js";
import { STATE_NAMES, THREAD_STATES } from "../logic/thread-states.js";
import { element } from "../ui/dom.js";
import { methodLine } from "./method-parts.js";
import { stateBar, stateKey } from "./states.js";

/** @import { Finding, FindingsReply, HeavySection, LateFrame, Launch, Peer, Phase, Place, Share, Split } from "../api/answer-types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Session } from "./session.js" */

/** Findings are about whole stacks, so the viewer's filters do not apply. */
const FILTERS = ["hide_idle", "hide_assumed", "transform", "category", "search"];

export const NO_FINDINGS = "None of the known costs is in this selection.";
export const NO_LAUNCH = "This selection holds no launch of the app.";

/** The Recording section says this already. */
const UNSHOWN_NOTES = ["sampled"];

/** @param {Session} session */
export function findingsParams(session) {
  return session.query.filter(([name]) => !FILTERS.includes(name));
}

/**
 * Goes to the place without loading the page again, unless the click asks for a new tab or
 * the place is in another source.
 * @param {Session} session
 * @param {Pick<Place, "viewer_query">} place
 * @param {...Child} content
 */
export function linkTo(session, { viewer_query: query }, ...content) {
  const source = new URLSearchParams(query).get("source") ?? session.trace.source;
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || source !== session.trace.source) return;
    event.preventDefault();
    const { tab, theme, profile, overrides } = session.state;
    const summaryScope = tab === "summary" ? scopeText(session.state) : null;
    session.update({ ...parseState(query), theme, profile, overrides, summaryScope });
  };
  const href = session.hrefOf(query);
  return href ? element("a", { href, onclick }, content) : element("span", {}, content);
}

/**
 * @param {Session} session
 * @param {FindingsReply} reply
 */
export function findingList(session, reply) {
  const { findings, notes } = reply;
  return [
    ...notes
      .filter(({ code }) => !UNSHOWN_NOTES.includes(code))
      .map(({ message }) => element("p", { class: "notice" }, message)),
    findings.length
      ? element(
          "ol",
          { class: "findings" },
          findings.map((finding) => findingItem(session, finding, reply)),
        )
      : element("p", {}, NO_FINDINGS),
  ];
}

/** @param {number} ns */
function instant(ns) {
  return ns ? formatInstant(ns, 1e6, Math.max(ns, 1e6)) : "the start";
}

/**
 * @param {Finding} finding
 * @param {FindingsReply} reply
 */
function describeSize(finding, { busy_ns: busyNs, thread, frames: timedFrames }) {
  const { time_ns: timeNs, calls, frame_count: frames, overrun_count: overruns } = finding;
  const elsewhere = finding.thread.id === thread?.id ? "" : `on ${finding.thread.name}`;
  if (!finding.longest.length) {
    const share = elsewhere || `${formatPercent(timeNs, busyNs)} of the time outside idle`;
    return calls ? `${share} · ${counted(calls, "call")}` : share;
  }
  const start = `at ${instant(finding.from_ns)} ${elsewhere}`.trim();
  if (overruns === undefined) return start;
  const late = frames
    ? `${formatCount(overruns)} of ${counted(frames, "frame")}`
    : `at least ${counted(overruns, "frame")}`;
  return `${start} · ${late} ${timedFrames ? "late" : "over 16.7 ms"}`;
}

/**
 * A row under a finding.
 * @param {number} ns
 * @param {string} relation
 * @param {...Child} subject
 */
export function shareLine(ns, relation, ...subject) {
  return element(
    "li",
    {},
    element("span", { class: "number muted" }, formatDuration(ns)),
    element("span", { class: "muted" }, relation),
    subject,
  );
}

/**
 * One method's part of a finding, with a link if it has a place.
 * @param {Session} session
 * @param {string} relation How the time relates to the method, such as "from".
 * @param {Share | (Share & Place)} share
 */
function shareItem(session, relation, share) {
  const line = methodLine(share);
  return shareLine(
    share.time_ns,
    relation,
    "viewer_query" in share ? linkTo(session, share, line) : line,
    share.by_framework &&
      element("span", { class: "badge", title: "The framework calls it by itself" }, "framework"),
  );
}

/**
 * The bar of the scheduler's states, with their times in words.
 * @param {Split} split
 */
function stateLine({ states }) {
  if (!states) return null;
  const words = STATE_NAMES.filter((state) => states[`${state}_ns`]).map(
    (state) => `${THREAD_STATES[state].label} ${formatDuration(states[`${state}_ns`])}`,
  );
  return element("div", { class: "state-line muted" }, stateBar(states), words.join(" · "));
}

/**
 * @param {Session} session
 * @param {Peer} peer
 * @param {boolean} isProcess
 */
function peerItem(session, peer, isProcess) {
  if (!peer.id && !peer.name) return null;
  const name = peer.name ?? `${isProcess ? "process" : "thread"} ${peer.id}`;
  const text = peer.method ? `${name} in ${peer.method}` : name;
  return shareLine(
    peer.wall_ns,
    isProcess ? "served by" : "held by",
    linkTo(session, peer, element("span", { class: "clipped", title: text }, text)),
  );
}

/**
 * @param {Session} session
 * @param {Finding} finding
 * @param {FindingsReply} reply
 */
function findingItem(session, finding, reply) {
  const { title, advice, methods, blame, shared_caller: sharedCaller, longest } = finding;
  const spent = methods.map((method) => shareItem(session, "in", method));
  const peers = finding.peers.map((peer) => peerItem(session, peer, finding.rule === "binder"));
  const blamed = [
    sharedCaller && shareItem(session, "through", sharedCaller),
    ...blame.flatMap((share) => [
      shareItem(session, "from", share),
      share.inner && shareItem(session, "of it in", share.inner),
    ]),
  ];
  return element(
    "li",
    { "data-rule": finding.rule },
    element("strong", { class: "number" }, formatDuration(finding.time_ns)),
    element(
      "h3",
      {},
      linkTo(session, finding, title),
      element("span", { class: "muted" }, describeSize(finding, reply)),
    ),
    stateLine(finding),
    element("p", {}, advice),
    peers.some(Boolean) && element("ul", { class: "shares", "aria-label": "Waited for" }, peers),
    blame.length
      ? element("ul", { class: "shares blame", "aria-label": "To blame" }, ...blamed)
      : reply.source !== "sections" &&
        element("p", { class: "muted" }, "The app’s own code holds little or none of this time."),
    spent.length > 0 && element("ul", { class: "shares", "aria-label": "Spent in" }, spent),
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
 * @param {HeavySection} section
 */
function costItem(session, section) {
  return element(
    "li",
    {},
    element("strong", { class: "number" }, formatDuration(section.time_ns)),
    element(
      "h3",
      {},
      linkTo(session, section, section.name),
      section.caller && element("span", { class: "muted" }, `in ${section.caller}`),
    ),
    stateLine(section),
  );
}

/**
 * @param {Session} session
 * @param {LateFrame} frame
 */
function lateFrameItem(session, frame) {
  const { thread, cause, overrun_ns: overrunNs } = frame;
  return element(
    "li",
    {},
    element("strong", { class: "number" }, formatDuration(frame.duration_ns)),
    element(
      "h3",
      {},
      linkTo(session, frame, `Frame at ${instant(frame.start_ns)}`),
      overrunNs !== null && element("span", { class: "muted" }, `${formatDuration(overrunNs)} late`),
    ),
    thread && cause
      ? element(
          "p",
          {},
          `${thread.name} spent ${formatDuration(cause.time_ns)} in `,
          linkTo(session, cause, cause.name),
        )
      : element("p", {}, "The app’s threads were in time, so the GPU or the compositor was late."),
    cause && stateLine(cause),
  );
}

/**
 * What only a system trace tells, as titles with their lists.
 * @param {Session} session
 * @param {FindingsReply} reply
 * @returns {[string, HTMLElement][]}
 */
export function systemLists(session, { launch, frames }) {
  /** @type {[string, HTMLElement[]][]} */
  const lists = [
    ["Largest costs of the launch", launch?.costs.map((cost) => costItem(session, cost)) ?? []],
    [
      `Late frames: ${formatCount(frames?.late_count ?? 0)} of ${formatCount(frames?.count ?? 0)}`,
      frames?.worst.map((frame) => lateFrameItem(session, frame)) ?? [],
    ],
  ];
  return lists
    .filter(([, items]) => items.length)
    .map(([title, items]) => [title, element("ol", { class: "findings" }, items)]);
}

/**
 * The phases in their order, with a launch and a resume for each activity.
 * @param {Phase[]} phases
 * @param {Launch} launch
 * @returns {Phase[]}
 */
function listPhases(phases, { activities }) {
  if (!activities.length) return phases;
  const steps = activities.flatMap(({ name, launch, resume }) => {
    const activity = name?.slice(name.lastIndexOf(".") + 1) ?? "an activity";
    return [
      { ...launch, phase: "launch_activity", title: `Launching ${activity}` },
      { ...resume, phase: "resume_activity", title: `Resuming ${activity}` },
    ];
  });
  return phases.flatMap((phase) => {
    if (phase.phase === "launch_activity") return steps.filter(({ status }) => status !== "missing");
    return phase.phase === "resume_activity" ? [] : [phase];
  });
}

/**
 * @param {Session} session
 * @param {FindingsReply} reply
 */
export function startupTable(session, { launch, startup }) {
  if (!launch) return element("p", { class: "muted" }, NO_LAUNCH);
  const heads = ["Wall", "CPU"].map((text) => element("th", { class: "number muted" }, text));
  const { kind, states, time_to_full_display_ns: fullNs } = launch;
  const title = kind ? `The whole ${kind} start` : "The whole launch";
  // A warm or a hot start has no use for some phases.
  const phases = listPhases(startup, launch).filter(({ status }) => !kind || status !== "missing");
  return [
    element(
      "table",
      { class: "phases" },
      element("tr", {}, element("td"), heads, element("td")),
      [{ ...launch, phase: "launch", title }, ...phases].map((row) => phaseRow(session, row, launch)),
    ),
    states && element("p", { class: "state-line muted" }, stateKey()),
    fullNs !== null && element("p", {}, `Fully drawn after ${formatDuration(fullNs)}.`),
  ];
}

/**
 * @param {Session} session
 * @param {Phase} phase
 * @param {Place} axis What the bars' full width stands for.
 */
function phaseRow(session, phase, axis) {
  if (phase.status === "missing") {
    return element(
      "tr",
      { class: "muted" },
      element("th", { scope: "row" }, phase.title),
      element("td", { colspan: 3, class: "missing" }, "missing from the recording"),
    );
  }
  const bar = element(
    "div",
    { class: "phase-bar", title: `From ${instant(phase.from_ns)} to ${instant(phase.to_ns)}` },
    phase.states && stateBar(phase.states),
  );
  const lengthNs = axis.to_ns - axis.from_ns;
  bar.style.marginLeft = `${(100 * (phase.from_ns - axis.from_ns)) / lengthNs}%`;
  bar.style.width = `${(100 * (phase.to_ns - phase.from_ns)) / lengthNs}%`;
  const partly =
    phase.status === "partial" &&
    element("span", { class: "badge warning", title: "Only partly recorded" }, "partial");
  return element(
    "tr",
    { "data-phase": phase.phase },
    element("th", { scope: "row" }, linkTo(session, phase, phase.title), partly),
    [phase.wall_ns, phase.cpu_ns].map((ns) =>
      element("td", { class: "number" }, ns === null ? "–" : formatDuration(ns)),
    ),
    element("td", { class: "wide" }, bar),
  );
}
