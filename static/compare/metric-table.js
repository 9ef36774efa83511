// The table of the metrics of benchmark results. Unlike the methods, they are loaded once and then
// sorted and searched here, since the server would read the explaining traces for each request.

import { Loader } from "../api/loader.js";
import { signed } from "../logic/changes.js";
import { counted } from "../logic/format.js";
import { formatValue, shortBenchmark } from "../logic/trends.js";
import { element, fill } from "../ui/dom.js";
import { failedList } from "../ui/widgets.js";
import { WindowedTable, sortHead } from "../ui/windowed-table.js";
import { dots } from "./parts.js";
import { SearchField } from "./search-field.js";

/** @import { MetricChange, ResultsComparison } from "./results.js" */

/** @typedef {{ sort: string, sortBy: string, search: string }} MetricView */

/**
 * @typedef {object} MetricActions
 * @property {(offset: number) => Promise<ResultsComparison>} requestRows
 * @property {(change: Record<string, string | null>) => void} choose
 */

/** @param {MetricChange} metric */
const fullName = ({ benchmark, name, device }) => `${benchmark} ${name} ${device ?? ""}`;

/**
 * Metrics have different units, so their changes are ordered in percent.
 * @param {MetricChange[]} metrics In the server's order, which has the regressions first.
 * @param {MetricView} view
 */
function listMetrics(metrics, { sort, sortBy, search }) {
  const words = search.toLowerCase().split(/\s+/);
  const rows = metrics.filter((metric) =>
    words.every((word) => fullName(metric).toLowerCase().includes(word)),
  );
  if (sort === "name") return rows.sort((a, b) => fullName(a).localeCompare(fullName(b)));
  if (!sortBy) return rows;
  const sign = sortBy === "decrease" ? 1 : -1;
  return rows.sort((a, b) => sign * ((a.change_percent ?? 0) - (b.change_percent ?? 0)));
}

export class MetricTable {
  #comparison;
  #actions;
  #table;
  #search;
  #loader = new Loader();
  #rows = element("div", { class: "changes metric-changes" });
  #status = element("div");
  /** @type {Promise<MetricChange[]> | null} */
  #metrics = null;

  /** @type {MetricView} */
  #view = { sort: "", sortBy: "", search: "" };

  /**
   * @param {ResultsComparison} comparison
   * @param {boolean} namesDevice
   * @param {MetricActions} actions
   */
  constructor(comparison, namesDevice, actions) {
    this.#comparison = comparison;
    this.#actions = actions;
    this.#search = new SearchField("Search metrics", (search) => actions.choose({ search }));
    /** @type {WindowedTable<MetricChange>} */
    this.#table = new WindowedTable({
      id: "metrics",
      label: "Metrics",
      heads: () => this.#heads(),
      row: (metric) => metricRow(metric, namesDevice),
      onFailure: (error) => this.#fail(error),
    });
    fill(this.#rows, this.#table.element);
    const head = element("div", { class: "section-head" }, element("h2", {}, "Metrics"), this.#search.element);
    this.element = element("section", { "aria-label": "Metrics" }, head, this.#rows, this.#status);
  }

  /** @param {MetricView} view */
  show(view) {
    this.#view = view;
    this.#search.show(view.search);
    this.#loader.load(
      view,
      async () => listMetrics(await (this.#metrics ??= this.#loadAll()), view),
      (rows) => this.#showRows(rows),
      (error) => this.#fail(error),
    );
  }

  leave() {
    this.#search.cancel();
    this.#loader.cancel();
  }

  async #loadAll() {
    const metrics = [...this.#comparison.metrics];
    while (metrics.length < this.#comparison.metric_count) {
      const more = (await this.#actions.requestRows(metrics.length)).metrics;
      if (!more.length) break;
      metrics.push(...more);
    }
    return metrics;
  }

  /** @param {MetricChange[]} rows */
  #showRows(rows) {
    const text = this.#view.search ? "Nothing matches the search." : "There are none.";
    this.#rows.hidden = !rows.length;
    fill(this.#status, !rows.length && element("p", { class: "empty muted" }, text));
    this.#table.show(async (offset, limit) => ({
      items: rows.slice(offset, offset + limit),
      count: rows.length,
    }));
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#metrics = null;
    this.#rows.hidden = true;
    fill(this.#status, failedList(error, () => this.show(this.#view)));
  }

  #heads() {
    const { sort, sortBy } = this.#view;
    const chosen = sort === "name" ? "name" : sortBy;
    /** @type {(sort: string | null, sortBy: string | null) => () => void} */
    const sortAs = (sort, sortBy) => () => this.#actions.choose({ sort, sort_by: sortBy });
    const name = sortHead("Metric", chosen === "name" ? "ascending" : null, sortAs("name", null), {
      class: "wide",
    });
    name.append(element("span", { class: "row-count" }, counted(this.#table.count, "metric")));
    const isByChange = chosen && chosen !== "name";
    return [
      name,
      sortHead("Outcome", chosen ? null : "descending", sortAs(null, null), { class: "outcome" }),
      ["Base", "Head", "Change"].map((label) => element("th", { class: "number" }, label)),
      sortHead(
        "%",
        !isByChange ? null : chosen === "decrease" ? "ascending" : "descending",
        sortAs(null, chosen === "increase" ? "decrease" : "increase"),
        { class: "number" },
      ),
      element("th", { class: "number interval" }, "Interval"),
      element("th", { class: "spread" }, "Runs"),
    ];
  }
}

/**
 * @param {MetricChange} metric
 * @param {boolean} namesDevice
 */
function metricRow(metric, namesDevice) {
  const { benchmark, device, outcome, base, head, change, change_percent, low, high } = metric;
  /** @param {number} value */
  const format = (value) => formatValue(value, metric.unit);
  /** @type {(text: string | false, kind?: string) => HTMLElement} */
  const cell = (text, kind = "") => element("td", { class: `number ${kind}` }, text || "–");
  const where = namesDevice ? ` on ${device ?? "an unknown device"}` : "";
  return element(
    "tr",
    { "data-outcome": outcome },
    element(
      "td",
      { class: "fitted", title: `${metric.name} of ${benchmark}${where}` },
      element("div", { class: "name" }, metric.name),
      element("div", { class: "muted" }, shortBenchmark(benchmark), where),
    ),
    element("td", { class: "outcome" }, element("span", { class: "badge" }, outcome)),
    [base, head].map((median) => cell(median !== null && format(median))),
    cell(change !== null && signed(change, format), "change"),
    cell(change_percent !== null && signed(change_percent, (size) => `${size.toFixed(1)}%`), "change"),
    cell(
      low !== null && high !== null && `${signed(low, format)} to ${signed(high, format)}`,
      "interval muted",
    ),
    element("td", { class: "spread" }, dots({ runs: { base: metric.base_runs, head: metric.head_runs }, format })),
  );
}
