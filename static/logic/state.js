// What the viewer shows, and its form in the URL. Parameters have the names that the API gives them.

import { CATEGORIES } from "./categories.js";

/** @import { Clock, Params } from "../api/types.js" */
/** @import { Span } from "./viewport.js" */

export const TABS = /** @type {const} */ (["flame", "timeline", "tree", "methods", "summary"]);
const CLOCKS = /** @type {const} */ (["wall", "cpu", "waiting"]);
const SORTS = /** @type {const} */ (["self", "total", "calls", "name"]);
const THEMES = /** @type {const} */ (["light", "dark"]);

/** These replace the server's guesses, and go to it as they are. */
const OVERRIDES = ["app", "mode", "interval"];

/** @type {Record<string, number>} */
const NS_PER_UNIT = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, m: 60e9, min: 60e9, h: 3600e9 };

/**
 * @typedef {object} State
 * @property {typeof TABS[number]} tab
 * @property {string[]} threads Names, ids or "all". Empty for the default thread.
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
 * @property {number | null} key The selected call path.
 * @property {number | null} callNs When the selected call started.
 * @property {Span | null} zoom
 * @property {number} topRow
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

/** @param {string | null | undefined} text */
function integer(text) {
  return text && /^\d{1,16}$/.test(text) ? Number(text) : null;
}

/** @param {string | null} text Such as "1.5s". */
function duration(text) {
  const [, number, unit] = /^(\d*\.?\d+) *([a-zµ]+)$/.exec(text ?? "") ?? [];
  return Object.hasOwn(NS_PER_UNIT, unit) ? Math.round(Number(number) * NS_PER_UNIT[unit]) : null;
}

/** @param {string | null} text */
function span(text) {
  const [leftNs, rightNs] = [0, 1].map((i) => integer(text?.split("-")[i]));
  return leftNs !== null && rightNs !== null && leftNs < rightNs ? { leftNs, rightNs } : null;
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
    fromNs: integer(params.get("from_ns")) ?? duration(params.get("from")),
    toNs: integer(params.get("to_ns")) ?? duration(params.get("to")),
    clock: oneOf(CLOCKS, params.get("clock")),
    search: params.get("search") ?? "",
    transforms: params.getAll("transform"),
    categories: CATEGORIES.filter((name) => categories.includes(name)),
    hideIdle: params.get("hide_idle") !== "false",
    hideAssumed: params.get("hide_assumed") !== "false",
    inverted: params.get("inverted") === "true",
    fold: params.get("fold") !== "false",
    sort: oneOf(SORTS, params.get("sort")) ?? "self",
    method: params.get("method") || null,
    key: integer(params.get("select")),
    callNs: integer(params.get("call_ns")),
    zoom: span(params.get("zoom")),
    topRow: integer(params.get("top_row")) ?? 0,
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
  const { zoom } = state;
  return toParams({
    tab: state.tab === "flame" ? null : state.tab,
    thread: state.threads,
    from_ns: state.fromNs,
    to_ns: state.toNs,
    clock: state.clock,
    search: state.search,
    transform: state.transforms,
    category: state.categories.join(","),
    hide_idle: state.hideIdle && null,
    hide_assumed: state.hideAssumed && null,
    inverted: state.inverted || null,
    fold: state.fold && null,
    sort: state.sort === "self" ? null : state.sort,
    method: state.method,
    select: state.key,
    call_ns: state.callNs,
    zoom: zoom && `${Math.floor(zoom.leftNs)}-${Math.ceil(zoom.rightNs)}`,
    top_row: state.topRow || null,
    profile: state.profile,
    theme: state.theme,
  }).concat(state.overrides);
}

/**
 * Applies a change, and forgets whatever it makes meaningless unless the change sets that too.
 * @param {State} state
 * @param {Partial<State>} change
 * @returns {State}
 */
export function changeState(state, change) {
  /** @param {(keyof State)[]} names */
  const changes = (...names) =>
    names.some(
      (name) => name in change && JSON.stringify(change[name]) !== JSON.stringify(state[name]),
    );
  const newPaths = changes("transforms", "categories", "inverted");
  // The timeline's axis is time itself, which no filter moves.
  const newWidths = newPaths || changes("threads", "clock", "hideIdle", "hideAssumed");
  const newAxis = changes("tab", "fromNs", "toNs") || (newWidths && state.tab !== "timeline");
  return {
    ...state,
    ...(newPaths && { key: null, callNs: null }),
    ...((newPaths || changes("tab", "threads")) && { topRow: 0 }),
    ...(newAxis && { zoom: null }),
    ...change,
  };
}
