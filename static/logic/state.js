// What the viewer shows, and its form in the URL. Parameters have the names that the API gives them.

import { CATEGORIES } from "./categories.js";

/** @import { Clock, Params } from "../api/types.js" */
/** @import { Span } from "./viewport.js" */

export const TABS = /** @type {const} */ (["flame", "timeline", "tree", "methods", "summary"]);
const CLOCKS = /** @type {const} */ (["wall", "cpu", "waiting"]);
/** Only many traces as one can be sorted by these. */
export const SET_SORTS = /** @type {const} */ (["traces", "p50", "p90"]);
const SORTS = /** @type {const} */ (["self", "total", "calls", "name", ...SET_SORTS]);
const THEMES = /** @type {const} */ (["light", "dark"]);

/** These replace the server's guesses, and go to it as they are. */
const OVERRIDES = ["app", "source", "mode", "interval"];

/** @type {Record<string, number>} */
const NS_PER_UNIT = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, m: 60e9, min: 60e9, h: 3600e9 };

/**
 * @typedef {object} State
 * @property {typeof TABS[number]} tab
 * @property {string[]} threads Names, ids or "all". Empty for the default thread.
 * @property {"startup" | null} range A range that is found anew in each trace.
 * @property {number | null} fromNs
 * @property {number | null} toNs
 * @property {Clock | null} clock
 * @property {string} search
 * @property {string[]} transforms Each is `KIND:METHOD`.
 * @property {string[]} categories Empty for all.
 * @property {boolean} hideIdle
 * @property {boolean} hideAssumed
 * @property {boolean} inverted
 * @property {boolean} fold
 * @property {typeof SORTS[number]} sort
 * @property {string | null} method The selected method.
 * @property {string | null} by The label by which a set breaks that method down.
 * @property {number | null} key The selected call path.
 * @property {number | null} callNs When the selected call started.
 * @property {number[]} openKeys The paths that are open in the tree, with their ancestors.
 * @property {number[]} unfoldedKeys The first frames of the flame graph's chains that were opened.
 * @property {Span | null} zoom
 * @property {Span | null} flameZoom What `zoom` will be on returning to that tab.
 * @property {Span | null} timelineZoom
 * @property {number} topRow
 * @property {string | null} summaryScope The threads and range to return to in Summary, after one of
 *   its links has chosen others. See `scopeText`.
 * @property {string | null} profile The compilation profile whose coverage colours the charts.
 * @property {typeof THEMES[number] | null} theme
 * @property {Params} overrides
 */

/** @type {Pick<State, "method" | "key" | "callNs">} */
export const NO_SELECTION = { method: null, key: null, callNs: null };

/**
 * @template {string} T
 * @param {readonly T[]} choices
 * @param {string | null} text
 */
function oneOf(choices, text) {
  return choices.find((choice) => choice === text) ?? null;
}

/** @param {string | null} text As the API reads it. */
function flag(text) {
  const index = ["false", "true", "0", "1", "no", "yes"].indexOf(text?.toLowerCase() ?? "");
  return index < 0 ? null : index % 2 === 1;
}

/** @param {string | null | undefined} text */
function integer(text) {
  return text && /^\d{1,16}$/.test(text) ? Number(text) : null;
}

/**
 * @param {string | null} text Such as "1.5s".
 * @returns {number | null} Nanoseconds; null if it is no duration.
 */
export function parseDuration(text) {
  if (text === "0") return 0;
  const [, number, unit] = /^(\d*\.?\d+) *([a-zµ]+)$/.exec(text ?? "") ?? [];
  return Object.hasOwn(NS_PER_UNIT, unit) ? Math.round(Number(number) * NS_PER_UNIT[unit]) : null;
}

/** @param {string | null} text */
function span(text) {
  const [leftNs, rightNs] = [0, 1].map((i) => integer(text?.split("-")[i]));
  return leftNs !== null && rightNs !== null && leftNs < rightNs ? { leftNs, rightNs } : null;
}

/** @param {Span | null} span */
function spanText(span) {
  return span && `${Math.floor(span.leftNs)}-${Math.ceil(span.rightNs)}`;
}

/** @param {string | null} text */
function keys(text) {
  return (text ?? "").split("-").flatMap((key) => integer(key) || []);
}

/**
 * A value that makes no sense is read as the default.
 * @param {string} query
 * @returns {State}
 */
export function parseState(query) {
  const params = new URLSearchParams(query);
  const categories = params.getAll("category").flatMap((list) => list.split(","));
  return {
    tab: oneOf(TABS, params.get("tab")) ?? "flame",
    threads: params.getAll("thread").filter(Boolean),
    range: params.get("range") === "startup" ? "startup" : null,
    fromNs: integer(params.get("from_ns")) ?? parseDuration(params.get("from")),
    toNs: integer(params.get("to_ns")) ?? parseDuration(params.get("to")),
    clock: oneOf(CLOCKS, params.get("clock")),
    search: params.get("search") ?? "",
    transforms: params.getAll("transform"),
    categories: CATEGORIES.filter((name) => categories.includes(name)),
    hideIdle: flag(params.get("hide_idle")) ?? true,
    hideAssumed: flag(params.get("hide_assumed")) ?? true,
    inverted: flag(params.get("inverted")) ?? false,
    // Links from release 0.1.0 say fold=false.
    fold: !(flag(params.get("unfolded")) ?? flag(params.get("fold")) === false),
    sort: oneOf(SORTS, params.get("sort")) ?? "self",
    method: params.get("method") || null,
    by: params.get("by") || null,
    key: integer(params.get("select")),
    callNs: integer(params.get("call_ns")),
    openKeys: keys(params.get("open")),
    unfoldedKeys: keys(params.get("unfold")),
    zoom: span(params.get("zoom")),
    flameZoom: span(params.get("flame_zoom")),
    timelineZoom: span(params.get("timeline_zoom")),
    topRow: integer(params.get("top_row")) ?? 0,
    summaryScope: params.get("summary") || null,
    profile: params.get("profile") || null,
    theme: oneOf(THEMES, params.get("theme")),
    overrides: [...params].filter(([name]) => OVERRIDES.includes(name)),
  };
}

/**
 * Leaves out null and empty values, and repeats the name for each item of a list.
 * @param {Record<string, string | number | boolean | null | (string | number)[]>} values
 * @returns {Params}
 */
export function toParams(values) {
  /** @type {Params} */
  const params = [];
  for (const [name, value] of Object.entries(values)) {
    for (const item of [value].flat()) if (item !== null && item !== "") params.push([name, item]);
  }
  return params;
}

/**
 * Only what differs from the defaults.
 * @param {State} state
 */
export function stateParams(state) {
  return toParams({
    tab: state.tab === "flame" ? null : state.tab,
    thread: state.threads,
    range: state.range,
    from_ns: state.fromNs,
    to_ns: state.toNs,
    clock: state.clock,
    search: state.search,
    transform: state.transforms,
    category: state.categories.join(","),
    hide_idle: state.hideIdle && null,
    hide_assumed: state.hideAssumed && null,
    inverted: state.inverted || null,
    unfolded: !state.fold || null,
    sort: state.sort === "self" ? null : state.sort,
    method: state.method,
    by: state.by,
    select: state.key,
    call_ns: state.callNs,
    open: state.openKeys.join("-"),
    unfold: state.unfoldedKeys.join("-"),
    zoom: spanText(state.zoom),
    flame_zoom: spanText(state.flameZoom),
    timeline_zoom: spanText(state.timelineZoom),
    top_row: state.topRow || null,
    summary: state.summaryScope,
    profile: state.profile,
    theme: state.theme,
  }).concat(state.overrides);
}

/** @param {State} state */
function scopeOf({ threads, range, fromNs, toNs }) {
  return { threads, range, fromNs, toNs };
}

/**
 * The Summary tab of a state's threads and range, as a query string.
 * @param {State} state
 */
export function scopeText(state) {
  const params = stateParams({ ...parseState(""), ...scopeOf(state), tab: "summary" });
  return String(new URLSearchParams(params.map(([name, value]) => [name, String(value)])));
}

/**
 * Applies a change, and forgets whatever it makes meaningless unless the change sets that too.
 * @param {State} state
 * @param {Partial<State>} change
 * @returns {State}
 */
export function changeState(state, change) {
  if (change.tab === "summary" && state.summaryScope)
    change = { ...scopeOf(parseState(state.summaryScope)), summaryScope: null, ...change };
  /** @param {(keyof State)[]} names */
  const changes = (...names) =>
    names.some(
      (name) => name in change && JSON.stringify(change[name]) !== JSON.stringify(state[name]),
    );
  const newPaths = changes("transforms", "categories", "inverted");
  const newRange = changes("range", "fromNs", "toNs");
  const newWidths = newPaths || newRange || changes("threads", "clock", "hideIdle", "hideAssumed");
  const tab = change.tab ?? state.tab;
  const flameZoom = newWidths ? null : state.tab === "flame" ? state.zoom : state.flameZoom;
  // The timeline's axis is time itself, which no filter moves.
  const timelineZoom = newRange ? null : state.tab === "timeline" ? state.zoom : state.timelineZoom;
  // The timeline is never inverted, so its paths are not those of an inverted tab.
  const turnsOver = state.inverted && (tab === "timeline") !== (state.tab === "timeline");
  return {
    ...state,
    ...("fromNs" in change && { range: null }),
    ...((newPaths || turnsOver) && { key: null, callNs: null }),
    ...((newPaths || changes("threads")) && { openKeys: [], unfoldedKeys: [] }),
    ...((newPaths || changes("tab", "threads")) && { topRow: 0 }),
    ...((newRange || changes("threads")) && { summaryScope: null }),
    zoom: tab === "flame" ? flameZoom : tab === "timeline" ? timelineZoom : null,
    flameZoom: tab === "flame" ? null : flameZoom,
    timelineZoom: tab === "timeline" ? null : timelineZoom,
    ...change,
  };
}
