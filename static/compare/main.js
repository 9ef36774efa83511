// The page at /compare. Its URL holds the API's parameters, and what is chosen on the page.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { messageOf, requestBytes, requestJson, withParams } from "../api/request.js";
import { formatCount } from "../logic/format.js";
import { toParams } from "../logic/state.js";
import { copyText } from "../ui/clipboard.js";
import { applyTheme, byId, download, element, fill } from "../ui/dom.js";
import { followAddress } from "../ui/history.js";
import { attempt } from "../ui/toast.js";
import { definitionList, segmented } from "../ui/widgets.js";
import { CHART_PARAMS, choose, chooseWidths, go, tableView, urlParams } from "./address.js";
import { MAX_RUNS, choiceForm, filterLine, isFilterParam } from "./choice.js";
import { showComparison } from "./comparison-view.js";
import { FIRST_WIDTH_PX } from "./flame.js";
import { SIDES, SIDE_LABELS } from "./parts.js";
import { resultsSections } from "./results.js";

/** @import { Comparison } from "../api/answer-types.js" */
/** @import { Params } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { ResultsComparison } from "./results.js" */

const TABLE_PARAMS = ["list", "sort", "sort_by", "search", "offset", "limit"];
/** These do not change the comparison itself, so they go only into the requests that need them. */
const PAGE_PARAMS = ["theme", "widths", ...CHART_PARAMS, ...TABLE_PARAMS];
/** These would turn the reply into something that the page cannot show. */
const SCRIPT_PARAMS = ["gate", "format"];
const RANGE_PARAMS = ["from", "to", "from_ns", "to_ns"];
const FIRST_METRICS = 25;
const MORE_METRICS = 5000;
const PROGRESS_PAUSE_MS = 500;

const main = byId("comparison");
const loader = new Loader();
/** @type {(() => void) | null} Brings the loaded comparison into step with the URL. */
let showChoices = null;
/** @type {{ leave: () => void }[]} The parts of the page that may be loading. */
let parts = [];

/** What chooses the runs and shapes the comparison. */
function comparisonParams() {
  return [...urlParams()].filter(
    ([name]) => !PAGE_PARAMS.includes(name) && !SCRIPT_PARAMS.includes(name),
  );
}

/** @param {Params} params */
function apiUrl(params) {
  return withParams(`${page.base}/api/v1/compare`, params);
}

/**
 * Any request may take minutes: a replica that has not kept the comparison reads all runs again.
 * @param {string} url
 * @param {AbortSignal} [signal]
 */
function requestComparison(url, signal) {
  return requestJson(url, { signal, hasNoTimeout: true });
}

function swapSides() {
  /** @param {string} name */
  const swapped = (name) =>
    name.replace(/^(base|head)/, (side) => (side === "base" ? "head" : "base"));
  const params = [...urlParams()].filter(([name]) => name !== "zoom");
  go(params.map(([name, value]) => [swapped(name), value]));
}

/**
 * Parameters for the very runs of a reply, which later uploads do not change.
 * @param {Comparison | ResultsComparison} reply
 * @returns {Params}
 */
function exactParams(reply) {
  if (!("metrics" in reply)) return [...new URLSearchParams(reply.query)];
  const others = comparisonParams().filter(([name]) => !/^(base|head)(?!_mapping)/.test(name));
  const [base, head] = SIDES.map((side) => reply[side].map(({ id }) => id).join());
  return [...toParams({ base, head }), ...others];
}

/** @param {Params} exact */
async function copyMarkdown(exact) {
  const bytes = await requestBytes(apiUrl([...exact, ["format", "markdown"]]), { hasNoTimeout: true });
  await copyText(new TextDecoder().decode(bytes), "Markdown");
}

/** @param {Params} exact */
function downloadPage(exact) {
  download(apiUrl([...exact, ["format", "html"]]));
}

/** @param {Params} exact */
function copyLink(exact) {
  const view = [...urlParams()].filter(([name]) => PAGE_PARAMS.includes(name));
  return copyText(withParams(`${page.publicUrl}/compare`, [...exact, ...view]), "Link");
}

/** How many of the newest matching traces a side has. */
function runsControl() {
  const params = urlParams();
  const filters = [...params.keys()].filter(isFilterParam);
  if (!filters.length || SIDES.some((side) => params.has(`${side}_snapshot`))) return null;
  const byDefault = filters.every((name) => name.endsWith("_label")) ? 10 : MAX_RUNS;
  const chosen = Number(params.get("runs")) || byDefault;
  const counts = [...new Set([10, 100, MAX_RUNS, chosen])].sort((a, b) => a - b);
  /** @type {[string, string][]} */
  const choices = counts.map((count, index) => [
    String(count),
    `${index ? "" : "Newest "}${formatCount(count)}`,
  ]);
  return segmented("Runs a side", choices, String(chosen), (runs) => chooseWidths({ runs }));
}

function rangeControl() {
  const params = urlParams();
  const isCustom = RANGE_PARAMS.some((name) => params.has(name));
  /** @type {[string, string][]} */
  const choices = [
    ["", "Whole recording"],
    ["startup", "Launch"],
  ];
  if (isCustom) choices.push(["custom", "Custom range"]);
  const chosen = params.get("range") ?? (isCustom ? "custom" : "");
  return segmented("Range", choices, chosen, (range) => {
    if (range !== "custom")
      chooseWidths({ ...Object.fromEntries(RANGE_PARAMS.map((name) => [name, null])), range });
  });
}

/** @param {Comparison | ResultsComparison | null} reply */
function actionButtons(reply) {
  /** @type {(label: string, action: (exact: Params) => unknown) => HTMLElement} */
  const shareButton = (label, action) => {
    const onclick = () => reply && attempt(() => action(exactParams(reply)));
    return element("button", { disabled: !reply, onclick }, label);
  };
  return [
    element("button", { "data-focus": "swap", onclick: swapSides }, "Swap sides"),
    shareButton("Copy link to these runs", copyLink),
    shareButton("Copy as Markdown", copyMarkdown),
    shareButton("Download as a page", downloadPage),
  ];
}

/** @param {Comparison | null} comparison */
function showControls(comparison) {
  const threads = urlParams().getAll("thread").join(", ") || "main";
  /** @type {[string, string][]} */
  const threadChoices = [
    ["main", "Main thread"],
    ["all", "All threads"],
  ];
  if (!["main", "all"].includes(threads)) threadChoices.push([threads, threads]);
  /** @type {[string, string][]} */
  const clocks = [
    ["wall", "Wall"],
    ["cpu", "CPU"],
  ];
  fill(
    byId("controls"),
    runsControl(),
    rangeControl(),
    segmented("Threads", threadChoices, threads, (thread) => {
      if (thread !== threads) chooseWidths({ thread: thread === "main" ? null : thread });
    }),
    segmented("Clock", clocks, comparison?.clock ?? urlParams().get("clock") ?? "wall", (clock) =>
      chooseWidths({ clock }),
    ),
    actionButtons(comparison),
  );
}

/** @param {...Child} content */
function showCard(...content) {
  showChoices = null;
  for (const part of parts.splice(0)) part.leave();
  fill(main, element("div", { class: "card status-card", role: "status" }, content));
}

function showChooser() {
  fill(byId("controls"));
  showCard(...choiceForm(go));
}

/** @param {Comparison} comparison */
function showTraces(comparison) {
  const exact = exactParams(comparison);
  /** @type {(extra: Params, signal: AbortSignal) => Promise<Comparison>} */
  const request = (extra, signal) => requestComparison(apiUrl([...exact, ...extra]), signal);
  ({ parts, showChoices } = showComparison(main, comparison, request));
  showControls(comparison);
}

/** @param {ResultsComparison} comparison */
function showResults(comparison) {
  /** @param {number} offset */
  const requestRows = (offset) =>
    requestComparison(apiUrl([...exactParams(comparison), ...toParams({ offset, limit: MORE_METRICS })]));
  const { sections, table } = resultsSections(comparison, { requestRows, choose });
  parts = [table];
  fill(main, sections);
  showChoices = () => table.show(tableView());
  showChoices();
  fill(byId("controls"), actionButtons(comparison));
}

/** @param {Comparison | ResultsComparison} reply */
function showReply(reply) {
  if ("metrics" in reply) showResults(reply);
  else showTraces(reply);
}

/** @param {unknown} error */
function showFailure(error) {
  showControls(null);
  showCard(
    element("h2", {}, "These runs could not be compared"),
    element("p", {}, messageOf(error)),
    definitionList(SIDES.map((side) => [SIDE_LABELS[side], filterLine(side)])),
    element(
      "div",
      { class: "row" },
      element("button", { onclick: update }, "Try again"),
      element("a", { class: "button", href: `${page.base}/` }, "Choose other traces"),
    ),
  );
}

/**
 * Shows how many runs the server has read, for as long as the card is on the page.
 * @param {AbortSignal} signal
 */
async function showProgress(signal) {
  const url = withParams(`${page.base}/api/v1/compare/progress`, comparisonParams());
  const text = element("p", { class: "muted" }, "Comparing…");
  showCard(text);
  const bar = element("progress", { "aria-label": "Runs read" });
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PROGRESS_PAUSE_MS));
    if (!text.isConnected) return;
    // The comparison's own request reports any failure.
    const progress = await requestJson(url, { signal }).catch(() => null);
    if (!progress?.merging || !text.isConnected) continue;
    const { done, total } = progress;
    text.textContent =
      done < total ? `Reading run ${formatCount(done + 1)} of ${formatCount(total)}…` : "Comparing…";
    text.after(Object.assign(bar, { max: total, value: done }));
  }
}

function update() {
  applyTheme(urlParams().get("theme"));
  if (![...urlParams().keys()].some((name) => /^(base|head)$/.test(name) || isFilterParam(name))) {
    loader.cancel();
    showChooser();
    return;
  }
  const first = toParams({ flame: true, width: FIRST_WIDTH_PX, limit: FIRST_METRICS });
  const url = apiUrl([...comparisonParams(), ...first]);
  /** @param {AbortSignal} signal */
  const load = (signal) => {
    showProgress(signal);
    return requestComparison(url, signal);
  };
  loader.load(url, load, showReply, showFailure);
  showChoices?.();
}

followAddress(update);
