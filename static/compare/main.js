// The page at /compare. Its URL holds the API's parameters, and what is chosen on the page.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { messageOf, requestBytes, requestJson, withParams } from "../api/request.js";
import { copyText } from "../ui/clipboard.js";
import { applyTheme, byId, element, fill } from "../ui/dom.js";
import { attempt } from "../ui/toast.js";
import { DifferenceFlame } from "./flame.js";
import { SIDES, SIDE_LABELS, segmented } from "./parts.js";
import { MethodTable } from "./table.js";
import { runWarnings, runsSection, verdictSection } from "./verdict.js";

/** @import { Comparison } from "../api/answer-types.js" */
/** @import { Params } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */

const PAGE_PARAMS = ["theme", "widths", "list", "measure", "method"];
const ROW_LIMIT = 400;

const main = byId("comparison");
const loader = new Loader();
/** @type {(() => void) | null} Brings the loaded comparison into step with the URL. */
let showChoices = null;

const urlParams = () => new URLSearchParams(location.search);

/** @param {Params} extra */
function apiUrl(extra) {
  const params = [...urlParams()].filter(([name]) => !PAGE_PARAMS.includes(name));
  return withParams(`${page.base}/api/v1/compare`, [...params, ...extra]);
}

/** @param {Params} params */
function go(params) {
  const url = withParams(location.pathname, params);
  if (url !== location.pathname + location.search) history.pushState(null, "", url);
  update();
}

/** @param {Record<string, string | null | undefined>} change Null takes a parameter away. */
function choose(change) {
  const params = urlParams();
  for (const [name, value] of Object.entries(change)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  go([...params]);
}

function swapSides() {
  /** @param {string} name */
  const swapped = (name) =>
    name.replace(/^(base|head)/, (side) => (side === "base" ? "head" : "base"));
  go([...urlParams()].map(([name, value]) => [swapped(name), value]));
}

async function copyMarkdown() {
  const bytes = await requestBytes(apiUrl([["format", "markdown"]]));
  await copyText(new TextDecoder().decode(bytes), "Markdown");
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
    segmented("Threads", threadChoices, threads, (thread) => {
      if (thread !== threads) choose({ thread: thread === "main" ? null : thread });
    }),
    segmented("Clock", clocks, comparison?.clock ?? urlParams().get("clock") ?? "wall", (clock) =>
      choose({ clock }),
    ),
    element("button", { "data-focus": "swap", onclick: swapSides }, "Swap sides"),
    element(
      "button",
      { disabled: !comparison, onclick: () => attempt(copyMarkdown) },
      "Copy as Markdown",
    ),
  );
}

/** @param {...Child} content */
function showCard(...content) {
  showChoices = null;
  fill(main, element("div", { class: "status-card", role: "status" }, content));
}

function showChooser() {
  const examples = { base: "branch=main", head: "branch=faster-feed" };
  const fields = SIDES.map((side) =>
    element(
      "label",
      { class: "field" },
      `${SIDE_LABELS[side]} label`,
      element("input", { name: `${side}_label`, placeholder: examples[side], required: true }),
    ),
  );
  fill(byId("controls"));
  showCard(
    element("h2", {}, "Is one build slower than another?"),
    element(
      "p",
      {},
      "Tick the runs of both builds in ",
      element("a", { href: `${page.base}/` }, "the list of traces"),
      ", or choose the newest runs by their labels.",
    ),
    element("form", {}, fields, element("button", { class: "primary" }, "Compare")),
  );
}

/** @param {Comparison} comparison */
function showComparison(comparison) {
  const flame = new DifferenceFlame(comparison, choose);
  const table = new MethodTable(comparison, choose);
  /** @param {string} method */
  const showInFlame = (method) => {
    choose({ method });
    flame.element.scrollIntoView({ block: "nearest" });
  };
  fill(
    main,
    element(
      "div",
      { class: "overview" },
      verdictSection(comparison, showInFlame),
      runsSection(comparison),
    ),
    runWarnings(comparison),
    comparison.flame.length > 0 && flame.element,
    table.element,
  );
  const measures = /** @type {const} */ (["calls", "self", "total"]).slice(
    comparison.calls ? 0 : 1,
  );
  const telling =
    comparison.causes[0]?.measure ??
    measures.find((each) => comparison.methods[0]?.[each]?.outcome === "improved") ??
    measures[0];
  showChoices = () => {
    const params = urlParams();
    const method = params.get("method");
    const lists = /** @type {const} */ (["new", "vanished"]);
    const list = lists.find((each) => each === params.get("list")) ?? "methods";
    const measure = measures.find((each) => each === params.get("measure"));
    flame.show(params.get("widths") === "base" ? "base" : "head", method);
    table.show({ list, method, measure: measure ?? telling });
  };
  showChoices();
  showControls(comparison);
}

/** @param {unknown} error */
function showFailure(error) {
  showControls(null);
  showCard(
    element("h2", {}, "These runs could not be compared"),
    element("p", {}, messageOf(error)),
    element(
      "div",
      { class: "row" },
      element("button", { onclick: update }, "Try again"),
      element("a", { class: "button", href: `${page.base}/` }, "Choose other traces"),
    ),
  );
}

function update() {
  applyTheme(urlParams().get("theme"));
  if (![...urlParams().keys()].some((name) => /^(base|head)(_label)?$/.test(name))) {
    loader.cancel();
    showChooser();
    return;
  }
  const url = apiUrl([
    ["flame", true],
    ["limit", ROW_LIMIT],
  ]);
  /** @param {AbortSignal} signal */
  const request = (signal) => {
    showCard(element("p", { class: "muted" }, "Comparing…"));
    return requestJson(url, { signal });
  };
  loader.load(url, request, showComparison, showFailure);
  showChoices?.();
}

addEventListener("popstate", update);
update();
