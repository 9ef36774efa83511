// The top of the comparison page: the verdict, what explains it, and the runs that it rests on.

import { page } from "../api/page.js";
import { changeOf } from "../logic/changes.js";
import { counted, formatDuration } from "../logic/format.js";
import { methodId, splitName } from "../logic/names.js";
import { CLOCK_LABELS } from "../logic/selection.js";
import { element } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { methodLine } from "../views/method-parts.js";
import { filterLine } from "./choice.js";
import { MEASURE_LABELS, SIDES, SIDE_LABELS, changeText, dots, fromTo } from "./parts.js";

/** @import { Cause, Comparison, Run, Side } from "../api/answer-types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Change } from "../logic/changes.js" */

/** Past these numbers, the runs of a side are folded away, and so are those with one warning. */
const MAX_OPEN_RUNS = 12;
const MAX_OPEN_WARNINGS = 3;

const LOOKS = /** @type {const} */ ({
  regressed: ["Regressed", "warning"],
  "no regression": ["No regression", "check"],
  inconclusive: ["Inconclusive", "help"],
});

/**
 * The server's sentences put names between backticks.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/**
 * @param {Cause} cause
 * @param {((method: string) => void) | null} onPick
 */
function causeItem(cause, onPick) {
  const change = changeOf(cause, cause.measure);
  const isNew = cause.measure === "calls" && !change.base;
  return element(
    "li",
    {},
    onPick
      ? element(
          "button",
          { class: "link", title: "Show in the flame graph", onclick: () => onPick(methodId(cause)) },
          methodLine(cause),
        )
      : methodLine(cause),
    element(
      "p",
      {},
      isNew
        ? `New code that takes ${formatDuration(cause.total.head_ns)}`
        : [`${MEASURE_LABELS[cause.measure]} ${fromTo(change)} `, changeText(change)],
      cause.app_caller &&
        element(
          "span",
          { class: "muted", title: cause.app_caller },
          ` below ${splitName(cause.app_caller).short}`,
        ),
    ),
  );
}

/**
 * @param {string} label
 * @param {Cause[]} causes
 * @param {((method: string) => void) | null} onPick Null if there is no flame graph.
 */
export function causeList(label, causes, onPick) {
  const items = causes.map((cause) => causeItem(cause, onPick));
  return items.length > 0 && element("ul", { class: "causes", "aria-label": label }, items);
}

/**
 * @param {Pick<Comparison, "verdict" | "reason">} comparison
 * @param {Child[]} details
 */
export function verdictCard({ verdict, reason }, details) {
  const [title, symbol] = LOOKS[verdict];
  return element(
    "section",
    { class: "card verdict", "data-verdict": verdict, "aria-label": "Verdict" },
    element("h2", {}, icon(symbol), title),
    element("p", {}, withCode(reason)),
    details,
  );
}

/**
 * @param {Comparison} comparison
 * @param {(method: string) => void} onPick
 */
export function verdictSection(comparison, onPick) {
  /** @type {(label: string, causes: Cause[]) => HTMLElement | false} */
  const list = (label, causes) =>
    causes.length > 0 &&
    element(
      "div",
      {},
      causes !== comparison.causes && element("h3", {}, label),
      causeList(label, causes, onPick),
    );
  return verdictCard(comparison, [
    list("Causes", comparison.causes),
    list("Largest changes, which may be noise", comparison.largest_changes),
    list("Improved", comparison.improvements),
  ]);
}

const TIMINGS = /** @type {const} */ ([
  ["launch", "Launch"],
  ["full_display", "Full display"],
  ["frame_duration_p50", "Frame P50"],
  ["frame_duration_p90", "Frame P90"],
  ["frame_duration_p99", "Frame P99"],
  ["frame_overrun_p95", "Overrun P95"],
]);

/** @param {Comparison} comparison */
export function runsSection(comparison) {
  /** @type {(label: string, change: Change) => HTMLElement[]} */
  const overall = (label, change) => [
    element("dt", {}, label),
    element(
      "dd",
      { class: "overall" },
      element("span", {}, `${fromTo(change)} `, changeText(change)),
      dots(change),
    ),
  ];
  const { calls, clock } = comparison;
  return element(
    "section",
    { class: "card runs", "aria-label": "Runs" },
    element(
      "dl",
      {},
      TIMINGS.flatMap(([key, label]) => {
        const total = comparison[key];
        return total ? overall(label, changeOf({ calls: null, total }, "total")) : [];
      }),
      overall(`${CLOCK_LABELS[clock]} time`, changeOf(comparison, "total")),
      calls && overall("Calls", changeOf(comparison, "calls")),
      SIDES.flatMap((side) => runList(comparison, side)),
    ),
    element("p", { class: "muted" }, withCode(comparison.scope)),
  );
}

/** @param {Run[]} runs */
function runLinks(runs) {
  const links = runs.map(({ id, name }) =>
    page.isOffline
      ? element("span", { class: "badge clipped", title: name }, name)
      : element("a", { class: "badge clipped", href: `${page.base}/t/${id}`, title: name }, name),
  );
  return element("div", { class: "run-links" }, links);
}

/**
 * @param {Comparison} comparison
 * @param {Side} side
 */
function runList(comparison, side) {
  const runs = comparison[side].filter(({ left_out }) => !left_out);
  const count = counted(runs.length, "run");
  const list =
    runs.length > MAX_OPEN_RUNS
      ? element("details", {}, element("summary", {}, count), runLinks(runs))
      : runLinks(runs);
  return [
    element("dt", { title: count }, element("span", { class: `dot ${side}` }), SIDE_LABELS[side]),
    element("dd", {}, filterLine(side), list),
  ];
}

/**
 * A run has at most one warning.
 * @param {Run[]} runs
 * @param {Side} side
 */
function runNotices(runs, side) {
  const codes = new Set(runs.flatMap(({ warnings }) => warnings.map(({ code }) => code)));
  return [...codes].flatMap((code) => {
    const alike = runs.filter(({ warnings }) => warnings[0]?.code === code);
    const texts = alike.map(({ name, warnings }) => `${name}, of the ${side}: ${warnings[0].message}`);
    if (alike.length <= MAX_OPEN_WARNINGS) return texts.map(warningNotice);
    const summary = element("summary", {}, `${counted(alike.length, "run")}, such as ${texts[0]}`);
    const details = element("details", {}, summary, runLinks(alike));
    return element("div", { class: "notice row" }, icon("warning"), details);
  });
}

/** @param {Comparison} comparison */
export function warningNotices(comparison) {
  return [
    ...comparison.warnings.map(({ message }) => warningNotice(withCode(message))),
    ...SIDES.flatMap((side) => runNotices(comparison[side], side)),
  ];
}

/** @param {Child | Child[]} text */
export function warningNotice(text) {
  return element("p", { class: "notice row" }, icon("warning"), element("span", {}, text));
}
