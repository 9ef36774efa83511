// A view as Markdown for a ticket or a review, and as HTML for a dashboard.

import { formatCount, formatDuration, formatPercent } from "./format.js";
import { flagNotes } from "./scene.js";
import { worded } from "./words.js";

/** @import { MethodRow } from "../api/types.js" */
/** @import { Picked } from "./scene.js" */

/** @param {string} text */
function oneLine(text) {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, " ");
}

/** @param {string} text */
function escapeText(text) {
  return oneLine(text).replace(/[\\`*_[\]<>|~&@#$!]/g, "\\$&");
}

/**
 * A run of backticks that is longer than any in `text`.
 * @param {string} text
 * @param {number} minLength
 */
function fenceFor(text, minLength) {
  const runs = text.match(/`+/g) ?? /** @type {string[]} */ ([]);
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), minLength));
}

/** @param {string} text */
function code(text) {
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 ? " " : "";
  return fence + padding + oneLine(text) + padding + fence;
}

/** @param {string[]} cells */
function tableRow(cells) {
  return `| ${cells.join(" | ")} |`;
}

/**
 * One name a line, the innermost first, as in a Java stack trace.
 * @param {{ name: string }[]} stack From the first row down.
 * @param {boolean} inverted
 */
export function stackText(stack, inverted) {
  const names = stack.map(({ name }) => oneLine(name));
  return (inverted ? names : names.reverse()).join("\n");
}

/**
 * @param {Picked} picked
 * @param {boolean} inverted
 */
function pickedMarkdown({ frame, stack, times, ns, wholeNs, whole, calls, flags }, inverted) {
  /** @type {[string, number | null, number | null][]} */
  const clocks = [
    ["Wall", times.total_wall_ns, times.self_wall_ns],
    ["CPU", times.total_cpu_ns, times.self_cpu_ns],
  ];
  const rows = clocks.flatMap(([clock, totalNs, selfNs]) =>
    totalNs === null
      ? []
      : tableRow([clock, formatDuration(totalNs), selfNs === null ? "" : formatDuration(selfNs)]),
  );
  const share = `${formatPercent(ns, wholeNs)} of the ${whole}`;
  const count = calls === null ? "" : `, ${worded("calls", "count")}: ${formatCount(calls)}`;
  const lines = stackText(stack, inverted);
  const fence = fenceFor(lines, 3);
  return [
    [`${code(frame.name)}: **${formatDuration(ns)}**, ${share}${count}.`, ...flagNotes(flags)].join(
      " ",
    ),
    ["| Clock | Total | Self |", "|---|--:|--:|", ...rows].join("\n"),
    ...(stack.length ? [`${fence}\n${lines}\n${fence}`] : []),
  ];
}

/** @param {MethodRow[]} methods */
function methodsMarkdown(methods) {
  const rows = methods.map(({ name, self_ns, total_ns }) =>
    tableRow([
      code(name).replaceAll("|", "\\|"),
      formatDuration(self_ns),
      formatDuration(total_ns),
    ]),
  );
  return [`| ${worded("Method", "Section")} | Self | Total |`, "|---|--:|--:|", ...rows].join("\n");
}

/**
 * @param {object} view
 * @param {string} view.title
 * @param {string} view.url
 * @param {string[]} view.scope What was selected and filtered.
 * @param {boolean} view.inverted
 * @param {Picked | MethodRow[]} view.subject
 */
export function viewMarkdown({ title, url, scope, inverted, subject }) {
  const link = `[${escapeText(title)}](${url.replaceAll("(", "%28").replaceAll(")", "%29")})`;
  const body = Array.isArray(subject)
    ? [methodsMarkdown(subject)]
    : pickedMarkdown(subject, inverted);
  return `${[[link, ...scope.map(escapeText)].join(" · "), ...body].join("\n\n")}\n`;
}

/**
 * @param {string} url
 * @param {string} title
 */
export function embedCode(url, title) {
  /** @param {string} text */
  const attribute = (text) =>
    oneLine(text)
      .replaceAll("&", "&amp;")
      .replaceAll('"', "&quot;")
      .replaceAll("<", "&lt;")
      .replaceAll(">", "&gt;");
  return `<iframe src="${attribute(url)}" title="${attribute(title)}" width="600" height="300" frameborder="0"></iframe>`;
}
