// The small pieces of the trend pages.

import { formatDateTime } from "../logic/format.js";
import { labelTexts } from "../logic/trace-labels.js";
import { formatValue, shortCommit } from "../logic/trends.js";
import { element } from "../ui/dom.js";
import { linkTo } from "./address.js";

/** @import { Series, StepSize } from "../api/trend-types.js" */

/** These say which series and build it is, which the page shows anyway. */
const KNOWN_LABELS = ["build", "project", "branch", "device", "benchmark"];

/**
 * A step has its direction's colour only while it is open.
 * @param {StepSize} step
 */
export function toneOf({ status, direction }) {
  return status === "open" ? direction : null;
}

/**
 * The direction is also a word, for those who cannot tell the colours apart.
 * @param {StepSize} step
 */
export function changeBadge(step) {
  const { change, direction } = step;
  const attributes = { class: "badge change", "data-direction": toneOf(step) };
  return element("span", attributes, direction ? `${change} ${direction}` : change);
}

/**
 * @param {StepSize} step
 * @param {string | null} unit
 */
export function levels({ before, after }, unit) {
  return `${formatValue(before, unit)} → ${formatValue(after, unit)}`;
}

/**
 * Each method in it leads to the chart of its time.
 * @param {StepSize} step
 * @param {string} series Its id.
 */
export function causeLine({ cause }, series) {
  const parts = cause?.split("`").map((text, i, texts) => {
    if (i % 2 === 0) return text;
    const name = element("code", {}, text);
    if (texts[i - 1].endsWith("thread ")) return name;
    const link = linkTo({ series, method: text, base: null });
    return element("a", { ...link, title: "Chart its time in each build" }, name);
  });
  return parts && element("p", { class: "cause" }, parts);
}

/**
 * What has become of a step, and where to look for its commit. Null if there is nothing to say.
 * @param {StepSize} step
 */
export function triageLine({ status, comment, triaged_at, undone_by, commits }) {
  const title = triaged_at && `Marked on ${formatDateTime(triaged_at)}`;
  const parts = [
    status !== "open" && element("span", { class: "badge status", title }, status),
    undone_by && element("span", { class: "badge status" }, `undone at build ${undone_by}`),
    comment && element("q", { title }, comment),
    commits && commitRange(commits),
  ].filter(Boolean);
  return parts.length ? element("p", { class: "line" }, parts) : null;
}

/** @param {NonNullable<StepSize["commits"]>} commits */
function commitRange({ base, head, url }) {
  if (base === head)
    return element("span", { class: "muted" }, "The builds on both sides have the same commit.");
  const text = `Commits ${shortCommit(base)}…${shortCommit(head)}`;
  return url
    ? element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text)
    : element("span", { class: "muted" }, text);
}

/** @param {Record<string, string>} labels */
export function labelBadges(labels = {}) {
  const others = Object.entries(labels).filter(([name]) => !KNOWN_LABELS.includes(name));
  return labelTexts(Object.fromEntries(others)).map((text) =>
    element("span", { class: "badge clipped", title: text }, text),
  );
}

/**
 * The step of which this build is a suspect.
 * @param {Series} series
 * @param {number} index
 */
export function stepAround({ steps }, index) {
  return steps.find((step) => step.first_suspect <= index && index <= step.last_suspect);
}
