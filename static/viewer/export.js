// The Export menu.

import { toParams } from "../logic/state.js";
import { element } from "../ui/dom.js";
import { barMenuButton } from "../ui/menu.js";

/** @import { Params } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

/**
 * What is in view, with its filters. An export takes all threads unless told otherwise.
 * @param {Session} session
 */
function viewParams({ query, state, trace }) {
  return query.concat(toParams({ thread: state.threads.length ? null : trace.default_thread }));
}

/**
 * For a tool with a thread list and filters of its own.
 * @param {Session} session
 */
function rangeParams({ state }) {
  return toParams({ from_ns: state.fromNs, to_ns: state.toNs }).concat(state.overrides);
}

/**
 * For a tool with a thread list of its own, but one clock.
 * @param {Session} session
 */
function clockParams(session) {
  return rangeParams(session).concat(session.query.filter(([name]) => name === "clock"));
}

/** @param {Session} session */
function pictureParams(session) {
  return viewParams(session).concat(
    toParams({ inverted: session.state.inverted || null, theme: session.state.theme }),
  );
}

/** @type {Record<string, { label: string, hint: string, params: (session: Session) => Params }>} */
const FORMATS = {
  gecko: {
    label: "Gecko profile",
    hint: "All threads, for the Firefox Profiler",
    params: rangeParams,
  },
  firefox: {
    label: "Firefox Profiler, exact",
    hint: "All threads, with every call’s time; larger",
    params: clockParams,
  },
  speedscope: { label: "speedscope", hint: "All threads, in time order", params: clockParams },
  chrome: { label: "Chrome trace", hint: "All threads, for Perfetto", params: clockParams },
  pprof: { label: "pprof", hint: "This view, for pprof and Pyroscope", params: viewParams },
  grafana: {
    label: "Grafana rows",
    hint: "This view, for the flame graph panel",
    params: viewParams,
  },
  folded: {
    label: "Folded stacks",
    hint: "This view, for scripts and flamegraph.pl",
    params: viewParams,
  },
  svg: { label: "SVG picture", hint: "This view, for a ticket or a slide", params: pictureParams },
  original: { label: "Original file", hint: "As it was uploaded", params: () => [] },
};

/**
 * @param {Session} session
 * @param {string} format
 */
export function exportUrl(session, format) {
  return session.client.url("export", [["format", format], ...FORMATS[format].params(session)]);
}

/** @param {Session} session */
export function exportButton(session) {
  return barMenuButton("download", "Export", () =>
    Object.entries(FORMATS).map(([format, { label, hint }]) => ({
      label,
      hint,
      run: () => element("a", { href: exportUrl(session, format), download: true }).click(),
    })),
  );
}
