// Stands in for the routes of a trace or a set, with the replies that parser/write/html.c stored.

import { TraceClient } from "../api/trace-client.js";
import { byName, isNamed, pageOf, readParams, searchIn } from "./answers.js";
import { WholeFlame } from "./whole-flame.js";

/** @import { FindingsReply } from "../api/answer-types.js" */
/** @import { ClockTimes, FlameReply, MethodRow, MethodsReply, Params, Trace } from "../api/types.js" */
/** @import { PageData } from "./data.js" */

/** @typedef {Omit<MethodsReply, "methods"> & { methods: (MethodRow & ClockTimes)[] }} Table */
/** @typedef {{ flame: FlameReply, methods: Table, app_methods: Table, thread_name?: string, thread_id?: number }} StoredView */

/**
 * @typedef {PageData & {
 *   caption: string,
 *   search: string | null,
 *   threads: string[],
 *   transforms: { kind: string, method: string }[],
 *   categories: string[],
 *   info: Trace,
 *   findings: FindingsReply,
 *   views: StoredView[],
 * }} TraceData The first view has all the threads that were exported, and each other has one.
 */

/** @typedef {StoredView & { threads: string[], whole: WholeFlame<FlameReply> }} View */

/** @type {Record<string, (a: MethodRow, b: MethodRow) => number>} */
const ORDERS = {
  self: (a, b) => b.self_ns - a.self_ns || ORDERS.total(a, b),
  total: (a, b) => b.total_ns - a.total_ns || byName(a, b),
  calls: (a, b) => (b.calls ?? 0) - (a.calls ?? 0) || ORDERS.total(a, b),
  name: byName,
  traces: (a, b) => (b.traces ?? 0) - (a.traces ?? 0) || ORDERS.total(a, b),
  p50: (a, b) => (b.p50_ns ?? 0) - (a.p50_ns ?? 0) || ORDERS.total(a, b),
  p90: (a, b) => (b.p90_ns ?? 0) - (a.p90_ns ?? 0) || ORDERS.total(a, b),
};

export class FileClient extends TraceClient {
  #findings;

  /** @param {TraceData} data */
  constructor({ views, threads, findings }) {
    super({ base: "", id: "", labels: [], signature: null, overrides: [] });
    this.#findings = findings;
    /** @type {View[]} */
    this.views = views.map((view) => {
      const thread = view.thread_id ?? view.thread_name;
      const names = thread === undefined ? threads : [String(thread)];
      /** @type {WholeFlame<FlameReply> | undefined} */
      let whole;
      return {
        ...view,
        threads: names.length ? names : ["all"],
        get whole() {
          return (whole ??= new WholeFlame(view.flame));
        },
      };
    });
  }

  /** @param {string[]} threads */
  viewOf(threads) {
    return this.views.find((view) => view.threads.join("\n") === threads.join("\n"));
  }

  /**
   * @override
   * @param {string} route
   * @param {Params} list
   * @returns {Promise<any>}
   */
  async query(route, list) {
    const params = readParams(list);
    const view = this.viewOf(params.getAll("thread")) ?? this.views[0];
    if (route === "findings") return this.#findings;
    if (route === "flame") return flameReply(view, params);
    return route === "methods" ? methodsReply(view, params) : methodReply(view, params);
  }
}

/**
 * @param {View} view
 * @param {URLSearchParams} params
 * @returns {FlameReply}
 */
function flameReply({ whole, methods: { methods } }, params) {
  const matches = searchIn(params, methods);
  const reply = whole.view(params, matches);
  if (!matches) return reply;
  const [sum] = whole.addUp((frame) => reply.frames.match[frame] || undefined);
  return { ...reply, matches: { methods: methods.filter(matches).length, total_ns: sum?.totalNs ?? 0 } };
}

/**
 * @param {View} view
 * @param {URLSearchParams} params
 * @returns {MethodsReply}
 */
function methodsReply(view, params) {
  const table = params.get("category") === "app" ? view.app_methods : view.methods;
  const matching = table.methods.filter(searchIn(params, view.methods.methods) ?? Boolean);
  const { rows, count, place } = pageOf(matching.sort(ORDERS[params.get("sort") ?? "self"]), params);
  return { ...table, methods: rows, method_count: count, located_offset: place };
}

/**
 * The callers and callees have no self times, which no view shows.
 * @param {View} view
 * @param {URLSearchParams} params
 */
function methodReply({ whole, methods: { methods, ...totals } }, params) {
  const wanted = params.get("method");
  const named = whole.frames.map((frame) => isNamed(frame, wanted));
  /** @param {(frame: number, parent: number) => number | undefined} groupOf */
  const list = (groupOf) => {
    const rows = whole.addUp(groupOf).map(({ group, calls, totalNs }) => {
      const { name, signature, category } = whole.frames[group];
      return { name, signature, category, calls, self_ns: 0, total_ns: totalNs };
    });
    return pageOf(rows.sort(ORDERS.total), params);
  };
  const callers = list((frame, parent) => (named[frame] && parent >= 0 ? parent : undefined));
  const callees = list((frame, parent) => (named[parent] ? frame : undefined));
  return {
    ...totals,
    method: methods.find((method) => isNamed(method, wanted)) ?? null,
    caller_count: callers.count,
    callers: callers.rows,
    callee_count: callees.count,
    callees: callees.rows,
  };
}
