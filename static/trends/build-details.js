// What is known of one build of a series, for its tooltip and for the panel below the chart.

import { counted, formatDateTime } from "../logic/format.js";
import { formatValue } from "../logic/trends.js";
import { element } from "../ui/dom.js";
import { changeBadge, labelBadges, stepAround } from "./parts.js";

/** @import { Series } from "../api/trend-types.js" */

/**
 * @param {Series} series
 * @param {number} index
 */
export function buildDetails(series, index) {
  const { build, recorded_at, median, runs, labels, restart } = series.builds[index];
  const step = stepAround(series, index);
  const badges = labelBadges(labels);
  /** @param {(a: number, b: number) => number} pick */
  const extreme = (pick) => formatValue(runs.reduce((a, b) => pick(a, b)), series.unit);
  const spread =
    runs.length > 1
      ? `median of ${counted(runs.length, "run")}, ${extreme(Math.min)} to ${extreme(Math.max)}`
      : "one run";
  return [
    element(
      "div",
      { class: "line" },
      element("h2", { class: "clipped", title: build }, `Build ${build}`),
      recorded_at && element("span", { class: "muted" }, formatDateTime(recorded_at)),
    ),
    element(
      "p",
      { class: "line" },
      element("strong", { class: "value" }, formatValue(median, series.unit)),
      element("span", { class: "muted" }, spread),
    ),
    step &&
      element(
        "p",
        { class: "line" },
        changeBadge(step),
        step.first_suspect === step.last_suspect ? "began here" : "may have begun here",
      ),
    restart && element("p", { class: "restart" }, restart),
    badges.length > 0 && element("p", { class: "line" }, badges),
  ];
}
