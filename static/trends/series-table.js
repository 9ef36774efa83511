// A row for each series: its name, its latest value, its newest step and a sparkline.

import { messageOf } from "../api/request.js";
import { requestSummary } from "../api/trends.js";
import { counted, formatCount, formatDay } from "../logic/format.js";
import {
  RECENT_BUILDS,
  benchmarkName,
  formatValue,
  placeOf,
  sparkPoints,
} from "../logic/trends.js";
import { element, fill } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { WindowedTable } from "../ui/windowed-table.js";
import { choose, chosen, linkTo } from "./address.js";
import { changeBadge, toneOf } from "./parts.js";

/** @import { SeriesSummary, Summary } from "../api/trend-types.js" */
/** @import { Params } from "../api/types.js" */

const SVG = "http://www.w3.org/2000/svg";
const SPARK = { widthPx: 120, heightPx: 22, slots: RECENT_BUILDS };
/** A series with fewer builds is not searched for steps. */
const JUDGED_BUILDS = 10;
/** Enough to fill a tall window. Each row costs the server the builds of its sparkline. */
export const SERIES_PAGE_ROWS = 40;

/**
 * The part from the newest step on has the step's colour.
 * @param {SeriesSummary} series
 */
function sparkline({ recent, steps: [step] }) {
  const points = sparkPoints(recent, SPARK).map((point) => point.map((px) => px.toFixed(1)));
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "spark");
  svg.setAttribute("viewBox", `0 0 ${SPARK.widthPx} ${SPARK.heightPx}`);
  svg.setAttribute("preserveAspectRatio", "none");
  svg.setAttribute("aria-hidden", "true");
  const split = step ? Math.max(step.index - 1, 0) : points.length - 1;
  const parts = {
    before: points.slice(0, split + 1),
    after: points.slice(split),
    newest: points.slice(-1),
  };
  for (const [name, part] of Object.entries(parts)) {
    const path = svg.appendChild(document.createElementNS(SVG, "path"));
    path.setAttribute("class", name);
    path.setAttribute("d", `M${part.join("L")}h0`);
  }
  return svg;
}

/** @param {SeriesSummary} series */
function change({ stopped, latest, steps: [step], build_count }) {
  const since = element("span", { class: "optional" }, ` on ${formatDay(latest.recorded_at)}`);
  if (stopped) return element("span", { class: "stopped" }, "Stopped", since);
  if (step) {
    const note = step.status === "open" ? ` at ${step.build}` : ` ${step.status}`;
    return [changeBadge(step), element("span", { class: "muted optional" }, note)];
  }
  const words = build_count < JUDGED_BUILDS ? `Only ${counted(build_count, "build")}` : "Steady";
  return element("span", { class: "muted" }, words);
}

/** @param {SeriesSummary} series */
function latestValue({ latest, unit, budgets: [lowest] }) {
  const value = formatValue(latest.median, unit);
  if (!lowest?.exceeded) return value;
  const title = `Over the budget of ${formatValue(lowest.max, unit)}`;
  const limit = element("span", { class: "optional" }, ` > ${formatValue(lowest.max, unit)}`);
  return element("span", { class: "over-budget", "data-direction": "worse", title }, value, limit);
}

/**
 * Where the name does not fit, the class is cut before the test is.
 * @param {SeriesSummary} series
 */
function nameParts(series) {
  const name = benchmarkName(series);
  const dot = Math.max(name.indexOf("."), 0);
  const parts = [name.slice(0, dot), name.slice(dot)].filter(Boolean);
  return parts.map((part) => element("span", { class: "clipped" }, part));
}

/** @param {SeriesSummary} series */
function row(series) {
  const link = { class: "series-name", tabindex: -1, ...linkTo({ series: series.id }) };
  const details = [series.metric, placeOf(series)].filter(Boolean).join(" · ");
  return element(
    "tr",
    { "data-direction": !series.stopped && series.steps[0] ? toneOf(series.steps[0]) : null },
    element(
      "td",
      { class: "wide fitted", title: `${series.benchmark}\n${details}` },
      element(
        "a",
        link,
        element("strong", {}, nameParts(series)),
        element("span", { class: "clipped muted" }, details),
      ),
    ),
    element("td", { class: "optional" }, sparkline(series)),
    element(
      "td",
      { class: "number" },
      latestValue(series),
      element("div", { class: "narrow-change" }, change(series)),
    ),
    element("td", { class: "optional" }, element("div", { class: "clipped" }, change(series))),
  );
}

/** @param {SeriesSummary} series */
const open = (series) => choose({ series: series.id });

export class SeriesTable {
  #head = element("div", { class: "section-head" });
  /** @type {WindowedTable<SeriesSummary>} */
  #table = new WindowedTable({
    id: "series",
    label: "Series",
    rowPx: 46,
    pageRows: SERIES_PAGE_ROWS,
    heads: () => [
      element("th", { class: "wide" }, "Benchmark and metric"),
      element("th", { class: "optional" }, `Last ${SPARK.slots} builds`),
      element("th", { class: "number" }, "Latest"),
      element("th", { class: "optional" }, "Change"),
    ],
    row,
    // With a modifier, a click on the name opens another tab, and this one stays as it is.
    onSelect: (series, byKey) => byKey || this.#isOnLink || open(series),
    onOpen: open,
    onFailure: (error) => toast(messageOf(error), { failed: true }),
  });
  #isOnLink = false;
  #params = "";
  element = element("section", { class: "series-list", "aria-label": "All series" });

  constructor() {
    fill(this.element, this.#head, element("div", { class: "card" }, this.#table.element));
    /** @param {Event} event */
    const note = ({ target }) => (this.#isOnLink = target instanceof Element && !!target.closest("a"));
    this.element.addEventListener("click", note, { capture: true });
  }

  /**
   * @param {Summary} summary With the first page of rows.
   * @param {Params} params Those that gave it.
   */
  show(summary, params) {
    const { total, stopped_total } = summary;
    const onlyStopped = chosen("stopped") !== null;
    const stopped = {
      class: "badge warning",
      "aria-pressed": onlyStopped,
      "data-focus": "stopped",
      onclick: () => choose({ stopped: onlyStopped ? null : "true" }),
    };
    fill(
      this.#head,
      element("h2", {}, `${formatCount(total)} series`),
      (stopped_total > 0 || onlyStopped) &&
        element(
          "button",
          stopped,
          onlyStopped ? "Only stopped ones. Show all" : `${formatCount(stopped_total)} stopped`,
        ),
    );
    const place = String(params) === this.#params ? "same" : "top";
    this.#params = String(params);
    return this.#table.show(async (offset, limit, signal) => {
      /** @type {Params} */
      const paged = [...params, ["offset", offset], ["limit", limit], ["steps_limit", 1]];
      const items = summary.series.slice(offset, offset + limit);
      if (items.length >= Math.min(limit, total - offset)) return { items, count: total };
      const page = await requestSummary(paged, signal);
      return { items: page.series, count: page.total };
    }, place);
  }

  /** Restores the rows' position after the table has been off the page. */
  redraw() {
    this.#table.redraw();
  }
}
