// The build that is chosen on a chart: its details, its traces, and what can be done with it.

import { page } from "../api/page.js";
import { comparisonUrl } from "../api/trends.js";
import { counted } from "../logic/format.js";
import { formatDifference, formatValue } from "../logic/trends.js";
import { element, linkButton } from "../ui/dom.js";
import { choose } from "./address.js";
import { buildDetails } from "./build-details.js";
import { askToDeleteBuild } from "./delete-build.js";

/** @import { Build, Series } from "../api/trend-types.js" */

/** @param {Build} build */
function traceLinks({ traces = [] }) {
  if (!traces.length) return element("p", { class: "muted" }, "No trace of this build is stored.");
  const links = traces.map((id, i) =>
    element(
      "a",
      { class: "button", href: `${page.base}/t/${id}`, "aria-label": `Open trace ${i + 1}` },
      i ? String(i + 1) : traces.length > 1 ? "Open trace 1" : "Open its trace",
    ),
  );
  const label = counted(traces.length, "trace");
  return element("div", { class: "line traces", role: "group", "aria-label": label }, links);
}

/**
 * The earlier build is the base, whichever was chosen first.
 * @param {Series} series
 * @param {number} one
 * @param {number} other
 */
function pairComparison({ builds, unit }, one, other) {
  const stop = linkButton("Stop comparing", () => choose({ base: null }), { "data-focus": "pair" });
  if (one === other)
    return [element("p", {}, "Choose the other build on the chart."), stop];
  const [base, head] = [builds[Math.min(one, other)], builds[Math.max(one, other)]];
  const sides = { base: base.traces ?? [], head: head.traces ?? [] };
  const bare = [base, head].filter(({ traces }) => !traces?.length).map(({ build }) => build);
  return [
    element("h3", {}, `From build ${base.build} to build ${head.build}`),
    element(
      "p",
      {},
      `${formatValue(base.median, unit)} → ${formatValue(head.median, unit)}, `,
      element("strong", {}, formatDifference(base.median, head.median, unit)),
    ),
    element(
      "div",
      { class: "line" },
      bare.length
        ? element("span", { class: "muted" }, `No trace of build ${bare.join(" or ")} is stored.`)
        : element(
            "a",
            { class: "button primary", href: comparisonUrl(sides) },
            "Compare their traces",
          ),
      stop,
    ),
  ];
}

/**
 * @param {Series} series
 * @param {{ selected: number, base: number }} positions `base` is -1 unless two are compared.
 * @param {() => void} onDeleted
 */
export function buildPanel(series, { selected, base }, onDeleted) {
  const build = series.builds[selected];
  const startPair = () => choose({ base: build.build, build: build.build });
  const actions = [
    base < 0 &&
      series.builds.length > 1 &&
      linkButton("Compare with another build", startPair, {
        "data-focus": "pair",
        title: "Or hold Shift and click the other build",
      }),
    page.canWrite &&
      linkButton("Delete this build…", () => askToDeleteBuild(series, build, onDeleted), {
        class: "link error",
      }),
  ];
  return [
    ...buildDetails(series, selected),
    traceLinks(build),
    base >= 0 &&
      element("div", { class: "details pair", role: "status" }, pairComparison(series, selected, base)),
    element("div", { class: "line actions" }, actions),
  ];
}
