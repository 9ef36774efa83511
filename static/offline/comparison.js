// A comparison in the format html.

import { messageOf } from "../api/request.js";
import { choose, tableView, urlParams } from "../compare/address.js";
import { showComparison } from "../compare/comparison-view.js";
import { FIRST_WIDTH_PX } from "../compare/flame.js";
import { resultsSections } from "../compare/results.js";
import { changeOf } from "../logic/changes.js";
import { applyTheme, byId, element, fill } from "../ui/dom.js";
import { followAddress } from "../ui/history.js";
import { byName, pageOf, readParams, searchIn } from "./answers.js";
import { readData } from "./data.js";
import { describeLeftOutPaths, describeLeftOutRows, leftOutNotice } from "./left-out.js";
import { WholeFlame } from "./whole-flame.js";

/** @import { ComparedMethod, Comparison, Measure, Side } from "../api/answer-types.js" */
/** @import { Params } from "../api/types.js" */
/** @import { ResultsComparison } from "../compare/results.js" */
/** @import { PageData } from "./data.js" */

/** @typedef {PageData & { comparison: Comparison, flames: Record<Side, Comparison["flame"]> }} TracesData */
/** @typedef {PageData & { results: ResultsComparison }} ResultsData */

/** @type {Record<string, (change: { base: number, head: number }) => number>} By `sort_by`. */
const COLUMNS = {
  size: ({ base, head }) => Math.abs(head - base),
  increase: ({ base, head }) => head - base,
  decrease: ({ base, head }) => base - head,
  percent: ({ base, head }) => (head - base) / base || 0,
  base: ({ base }) => base,
  head: ({ head }) => head,
};

const main = byId("comparison");

/**
 * @param {ComparedMethod[]} rows With the causes first.
 * @param {URLSearchParams} params
 */
function sorted(rows, params) {
  const sort = params.get("sort");
  if (!sort) return rows;
  if (sort === "name") return rows.sort(byName);
  const measure = /** @type {Measure} */ (sort);
  const column = COLUMNS[params.get("sort_by") ?? "size"];
  return rows
    .map((row) => ({
      row: { ...row, measure },
      value: column(changeOf(row, measure)),
      totalSize: COLUMNS.size(changeOf(row, "total")),
    }))
    .sort((a, b) => b.value - a.value || b.totalSize - a.totalSize || byName(a.row, b.row))
    .map(({ row }) => row);
}

/**
 * @param {Comparison} comparison
 * @param {URLSearchParams} params
 */
function listsOf(comparison, params) {
  const matches = searchIn(params, comparison.methods) ?? Boolean;
  const [all, added, vanished] = [comparison.methods, comparison.new, comparison.vanished].map((rows) =>
    pageOf(sorted(rows.filter(matches), params), params),
  );
  return {
    ...{ methods: all.rows, method_count: all.count, located_offset: all.place },
    ...{ new: added.rows, new_count: added.count, new_located_offset: added.place },
    ...{ vanished: vanished.rows, vanished_count: vanished.count, vanished_located_offset: vanished.place },
  };
}

/** @param {TracesData} data */
function showTraces(data) {
  const { comparison, flames } = data;
  const [base, head] = [new WholeFlame(flames.base), new WholeFlame(flames.head)];
  const firstPicture = head.view(readParams([["width", FIRST_WIDTH_PX]]), null);
  /** @param {Params} list Answers as the route `compare` does. */
  async function request(list) {
    const params = readParams(list);
    if (!params.has("flame")) return { ...comparison, ...listsOf(comparison, params) };
    return { ...comparison, flame: (params.get("widths") === "base" ? base : head).view(params, null) };
  }
  const { showChoices } = showComparison(main, { ...comparison, flame: firstPicture }, request);
  const parts = [
    describeLeftOutPaths(flames.head) || describeLeftOutPaths(flames.base),
    describeLeftOutRows(comparison.methods.length, comparison.method_count, "least relevant"),
  ];
  main.firstElementChild?.after(leftOutNotice(data, parts, "The verdict is about all of them.") || "");
  followAddress(showChoices);
}

/** @param {ResultsData} data */
function showResults(data) {
  const { metrics, metric_count: count } = data.results;
  const kept = { ...data.results, metric_count: metrics.length };
  const parts = [describeLeftOutRows(metrics.length, count, "last", "metrics")];
  const { sections, table } = resultsSections(kept, { requestRows: async () => kept, choose });
  fill(main, sections, leftOutNotice(data, parts, "The verdict is about all of them."));
  followAddress(() => table.show(tableView()));
}

applyTheme(urlParams().get("theme"));
try {
  const data = await readData();
  if ("results" in data) showResults(data);
  else showTraces(data);
} catch (error) {
  fill(main, element("p", { class: "notice", role: "alert" }, messageOf(error)));
}
