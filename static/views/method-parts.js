// The pieces that show a method wherever it appears: its colour, name and numbers.

import { CATEGORY_LABELS } from "../logic/categories.js";
import { formatCount, formatDuration, formatInstant, formatPercent } from "../logic/format.js";
import { readableSignature, splitName } from "../logic/names.js";
import { FLAG, flagNotes } from "../logic/scene.js";
import { timeShown } from "../logic/selection.js";
import { lengthOf } from "../logic/viewport.js";
import { showsSections, worded } from "../logic/words.js";
import { element } from "../ui/dom.js";

/** @import { ClockTimes, Method, MethodReply } from "../api/types.js" */
/** @import { Picked } from "../logic/scene.js" */

/** A class name of up to this many characters is never clipped. */
const SHORT_CLASS_LENGTH = 7;

/** @param {string} category */
export function swatch(category) {
  const node = element("span", {
    class: "swatch",
    "data-category": category,
    title: CATEGORY_LABELS[category],
  });
  node.style.setProperty("--colour", `var(--category-${CSS.escape(category)})`);
  return node;
}

/** @param {string} prefix */
function packageOf(prefix) {
  return prefix.replace(/(\.|::)$/, "");
}

/**
 * One line: `Class.method`, then its package. If too narrow, it loses the package, then the end of
 * the class, and the method last.
 * @param {Method} method
 */
export function methodLine({ name, signature, category }) {
  const { prefix, short } = splitName(name);
  const hasLongClass = !showsSections() && short.lastIndexOf(".") > SHORT_CLASS_LENGTH;
  const dotAt = hasLongClass ? short.lastIndexOf(".") : 0;
  return element(
    "span",
    { class: "method", title: name + readableSignature(signature) },
    swatch(category),
    element(
      "span",
      { class: "name" },
      dotAt > 0 && element("span", { class: "class clipped" }, short.slice(0, dotAt)),
      element("span", { class: "clipped" }, short.slice(dotAt)),
    ),
    element("span", { class: "package clipped muted" }, packageOf(prefix)),
  );
}

/**
 * Lets a long name wrap between its parts rather than within one.
 * @param {string} name
 */
function breakable(name) {
  return name.split(/(?=[.$]|::)/).flatMap((part, index) => [index > 0 && element("wbr"), part]);
}

/** @param {Method} method */
export function methodHeading({ name, signature, category }) {
  const { prefix, short } = splitName(name);
  const origin = [CATEGORY_LABELS[category], packageOf(prefix)].filter(Boolean).join(" · ");
  return element(
    "div",
    { class: "method-heading" },
    element("h2", {}, breakable(short)),
    prefix + short !== name && element("p", { class: "muted" }, name),
    signature && element("p", { class: "muted" }, readableSignature(signature)),
    element("p", { class: "muted" }, swatch(category), origin),
  );
}

/**
 * Two table cells: a duration, and its share with a bar.
 * @param {number} ns
 * @param {number} wholeNs
 */
export function timeCells(ns, wholeNs) {
  const share = element("td", { class: "number share muted" }, formatPercent(ns, wholeNs));
  share.style.setProperty("--share", `${wholeNs ? (100 * ns) / wholeNs : 0}%`);
  return [
    element("td", { class: ns ? "number time" : "number time muted" }, formatDuration(ns)),
    share,
  ];
}

/** @param {ClockTimes} times */
function clockTable(times) {
  /** @param {"self" | "total"} time */
  const clocks = (time) => {
    const [wallNs, cpuNs, summedNs] = [times[`${time}_wall_ns`], times[`${time}_cpu_ns`], times[`${time}_waiting_ns`]];
    // A set's waiting time does not follow from its sums.
    if (summedNs !== undefined) return [wallNs, cpuNs, summedNs];
    return [wallNs, cpuNs, wallNs === null || cpuNs === null ? null : Math.max(0, wallNs - cpuNs)];
  };
  const totals = clocks("total");
  /** @type {(label: string, values: (number | null)[]) => HTMLElement | null} */
  const row = (label, values) => {
    const cells = values.flatMap((ns) =>
      ns === null ? [] : element("td", {}, formatDuration(ns)),
    );
    return cells.length ? element("tr", {}, element("th", { scope: "row" }, label), cells) : null;
  };
  const heads = ["Wall", "CPU", "Waiting"].map(
    (label, i) => totals[i] !== null && element("th", { scope: "col" }, label),
  );
  const head = element("tr", {}, element("td"), heads);
  return element(
    "table",
    { class: "clocks" },
    head,
    row("Total", totals),
    row("Self", clocks("self")),
  );
}

/**
 * A method's numbers over all of its call paths.
 * @param {NonNullable<MethodReply["method"]>} method
 * @param {MethodReply} reply
 */
export function onAllPaths(method, { total_ns, clock }) {
  const share = { ns: method.total_ns, wholeNs: total_ns, whole: timeShown(clock) };
  return { times: method, ...share, calls: method.calls, call: null, flags: 0 };
}

/** @param {Omit<Picked, "frame" | "stack">} picked */
export function numbers({ times, ns, wholeNs, whole, calls, call, flags }) {
  const share = element("strong", {}, formatPercent(ns, wholeNs));
  return element(
    "div",
    { class: "numbers" },
    element("p", {}, share, ` of ${formatDuration(wholeNs)}, the ${whole}`),
    clockTable(times),
    calls !== null &&
      element(
        "p",
        {},
        element("strong", {}, formatCount(calls)),
        ` ${worded("call", "occurrence")}${calls === 1 ? "" : "s"}`,
      ),
    call &&
      element(
        "p",
        {},
        `${flags & FLAG.beganBefore ? "First seen" : "Starts"} at ${formatInstant(call.leftNs, 1000)}`,
      ),
    call &&
      ns < lengthOf(call) &&
      element("p", {}, `It runs past the selected range, which holds ${formatDuration(ns)} of it.`),
    flagNotes(flags).map((note) => element("p", { class: "muted" }, note)),
  );
}
