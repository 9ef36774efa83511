// The Export menu.

import { queryParams } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { download } from "../ui/dom.js";
import { barMenuButton } from "../ui/menu.js";
import { attempt } from "../ui/toast.js";

/** @import { Params } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

/**
 * What is in view, with its filters. An export takes all threads unless told otherwise.
 * @param {Pick<Session, "state" | "trace">} session
 */
function viewParams({ state, trace }) {
  const defaultThread = trace.set ? (trace.threads[0]?.name ?? null) : trace.default_thread;
  const thread = state.threads.length ? null : defaultThread;
  return queryParams(trace, state).concat(toParams({ thread }));
}

/**
 * The parameters for a tool that has its own thread list and filters.
 * @param {Session} session
 */
function rangeParams({ state }) {
  const { range, fromNs, toNs, hideAssumed, overrides } = state;
  const values = { range, from_ns: fromNs, to_ns: toNs, hide_assumed: hideAssumed && null };
  return toParams(values).concat(overrides);
}

/**
 * The parameters for a tool that has its own thread list, but shows only one clock.
 * @param {Session} session
 */
function clockParams(session) {
  return rangeParams(session).concat(session.query.filter(([name]) => name === "clock"));
}

/**
 * The picture is a flame graph, so the timeline's zoom becomes its range.
 * @param {Session} session
 */
function pictureParams({ state, trace }) {
  const { tab, zoom, topRow, inverted, fold, theme } = state;
  const range = tab === "timeline" && zoom && { fromNs: zoom.leftNs, toNs: zoom.rightNs };
  const part = tab === "flame" && {
    left_ns: zoom?.leftNs ?? null,
    right_ns: zoom?.rightNs ?? null,
    top_row: topRow || null,
  };
  return viewParams({ trace, state: { ...state, ...range } }).concat(
    toParams({ ...part, inverted: inverted || null, unfolded: !fold || null, theme }),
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
    hint: "All threads, with exact times; larger",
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
  html: { label: "Interactive page", hint: "This view as one file, for a ticket", params: viewParams },
  original: { label: "Original file", hint: "As it was uploaded", params: () => [] },
};

/** Those that are made from the call tree alone. */
const SET_FORMATS = ["pprof", "grafana", "folded", "svg", "html"];

/**
 * @param {Session} session
 * @param {string} format
 */
export function exportUrl(session, format) {
  return session.client.url("export", [["format", format], ...FORMATS[format].params(session)]);
}

/**
 * A browser keeps a download's failure from the page, so this first asks whether the trace is there.
 * @param {Session} session
 * @param {string} url
 */
function downloadFromTrace({ client }, url) {
  return attempt(async () => {
    await client.checkPresent();
    download(url);
  });
}

/** @param {Session} session */
export function exportButton(session) {
  /** @param {string} format */
  const item = (format) => ({
    label: FORMATS[format].label,
    hint: FORMATS[format].hint,
    run: () => downloadFromTrace(session, exportUrl(session, format)),
  });
  const whyNoOthers = {
    label: "Formats in time order",
    hint: "Need one trace, since these share no timeline",
    run: () => session.update({ tab: "timeline" }),
  };
  return barMenuButton("download", "Export", () =>
    session.trace.set ? [...SET_FORMATS.map(item), null, whyNoOthers] : Object.keys(FORMATS).map(item),
  );
}
