// What the line of an uploaded file says once it is stored.

import { page } from "../api/page.js";
import { fieldName, valueText } from "../logic/file-changes.js";
import { counted } from "../logic/format.js";
import { formatValue, placeOf } from "../logic/trends.js";
import { element } from "../ui/dom.js";
import { pageOf } from "./file-row.js";

/** @import { Profile } from "../api/profiles.js" */
/** @import { ExceededBudget } from "../api/trend-types.js" */
/** @import { Archive, Results, Trace, UploadedBuild } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * @typedef {object} UploadResult
 * @property {Child[]} content
 * @property {string | null} url The one page that it leads to, or null if the line has something to read first.
 */

/**
 * What the server kept, where a file that it already had was sent with other fields.
 * @param {Trace | Profile | Results} upload
 */
function keptFields({ differences = [] }) {
  const items = differences.map(({ field, stored, sent }) =>
    element("li", {}, `Kept the ${fieldName(field)} ${valueText(stored)}, not ${valueText(sent)}.`),
  );
  return items.length > 0 && element("ul", {}, items);
}

const HOW_TO_CHANGE = "To change what was kept, use Edit in the list below.";

/** @param {Results} results */
export function describeResults({ device, benchmark_count, metric_count }) {
  const counts = [counted(benchmark_count, "benchmark"), counted(metric_count, "metric")];
  return device ? [device, ...counts] : counts;
}

const MAX_UNFOLDED_BUDGETS = 5;

/** @param {ExceededBudget[]} exceeded */
function exceededList(exceeded) {
  const items = exceeded.map(({ series, build, title, device, variant, median, max, unit }) => {
    const href = `${page.base}/trends?${new URLSearchParams({ series, build })}`;
    const place = placeOf({ device, variant });
    const values = `${formatValue(median, unit)}, over the budget of ${formatValue(max, unit)}`;
    return element("li", {}, element("a", { href }, title), `${place && ` on ${place}`}: ${values}.`);
  });
  return items.length > MAX_UNFOLDED_BUDGETS
    ? foldedList("The exceeded budgets", items)
    : element("ul", {}, items);
}

/** @param {UploadedBuild} [build] */
function buildLine(build) {
  if (!build) return null;
  const worse = build.new_steps.filter(({ direction }) => direction === "worse").length;
  const link = `${page.base}/trends${new URL(build.url).search}`;
  const exceeded = build.exceeded_budgets;
  const line = element(
    "p",
    {},
    `${build.has_changed ? "Added to" : "Nothing was new for"} build ${build.name}. `,
    worse > 0 && element("strong", {}, `${counted(worse, "metric")} got worse. `),
    exceeded.length > 0 && element("strong", {}, `It exceeds ${counted(exceeded.length, "budget")}. `),
    element("a", { href: link }, "Open trends"),
  );
  return exceeded.length ? element("div", {}, line, exceededList(exceeded)) : line;
}

/** @param {Trace} trace */
function whyNotMeasured({ not_measured }) {
  return not_measured && element("p", {}, `It gives no numbers. ${not_measured.message}`);
}

/** @param {Trace | Results} file */
function archiveItem(file) {
  const content =
    file.kind === "results"
      ? [`${file.file_name}: ${describeResults(file).join(" · ")}`]
      : [element("a", { href: pageOf(file) }, file.title), whyNotMeasured(file)];
  return element("li", {}, content, keptFields(file));
}

/**
 * @param {string} summary
 * @param {HTMLElement[]} items
 */
function foldedList(summary, items) {
  return element("details", {}, element("summary", {}, summary), element("ul", {}, items));
}

/**
 * @param {Archive} archive
 * @param {boolean} isNew
 * @returns {UploadResult}
 */
function archiveResult({ items, skipped, skipped_count, build }, isNew) {
  const traces = items.filter(({ kind }) => kind === "trace");
  const results = items.filter(({ kind }) => kind === "results");
  const counts = [
    results.length > 0 && counted(results.length, "result file"),
    traces.length > 0 && counted(traces.length, "trace"),
  ];
  const stored = counts.filter(Boolean).join(" and ");
  const differs = items.some(({ differences }) => differences?.length);
  const passed = skipped.map(({ name, message }) => element("li", {}, `${name}: ${message}`));
  // A benchmark leaves dozens of traces, which would push its outcome out of sight.
  const foldsTraces = results.length > 0 && traces.length > 0;
  return {
    content: [
      isNew ? `Stored ${stored}.` : `Already here: ${stored}.`,
      buildLine(build),
      element("ul", {}, (foldsTraces ? results : items).map(archiveItem)),
      foldsTraces && foldedList(counted(traces.length, "trace"), traces.map(archiveItem)),
      differs && HOW_TO_CHANGE,
      skipped_count > 0 &&
        foldedList(`${counted(skipped_count, "other file")} passed over`, passed),
    ],
    url: items.length === 1 && !build && !skipped_count && !differs ? pageOf(items[0]) : null,
  };
}

/**
 * @param {Results} results
 * @param {boolean} isNew
 * @returns {UploadResult}
 */
function resultFileResult(results, isNew) {
  const kept = keptFields(results);
  const outcome = `${isNew ? "Stored" : "Already here"}: ${describeResults(results).join(" · ")}.`;
  return { content: [outcome, buildLine(results.build), kept, kept && HOW_TO_CHANGE], url: null };
}

/**
 * @param {Trace | Archive | Profile | Results} reply
 * @param {boolean} isNew
 * @returns {UploadResult}
 */
export function uploadResult(reply, isNew) {
  if (reply.kind === "archive") return archiveResult(reply, isNew);
  if (reply.kind === "results") return resultFileResult(reply, isNew);
  const count = reply.warnings.length;
  const url = pageOf(reply);
  const warnings = count ? `, with ${counted(count, "warning")}` : "";
  const kept = keptFields(reply);
  const problem = reply.kind === "trace" && whyNotMeasured(reply);
  const exceedsBudget = reply.kind === "trace" && reply.build?.exceeded_budgets.length;
  return {
    content: [
      `${isNew ? "Stored" : "Already here"}${warnings}. `,
      element("a", { href: url }, "Open"),
      reply.kind === "trace" && buildLine(reply.build),
      problem,
      kept,
      kept && HOW_TO_CHANGE,
    ],
    url: kept || problem || exceedsBudget ? null : url,
  };
}
