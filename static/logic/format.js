// Numbers as people read them, rounded as the command line rounds them.

import { clamp } from "./viewport.js";

/** @param {number} ns */
export function formatDuration(ns) {
  if (ns === 0) return "0 ms";
  if (ns < 1e3) return `${Math.round(ns)} ns`;
  // The unit changes where rounding would otherwise print 1000.0 of the smaller one.
  if (ns < 999_950) return `${(ns / 1e3).toFixed(ns % 1e3 ? 1 : 0)} µs`;
  if (ns < 999_950_000) return `${(ns / 1e6).toFixed(ns < 9_995_000 ? 2 : 1)} ms`;
  return `${(ns / 1e9).toFixed(2)} s`;
}

/**
 * A point on the time axis, with enough digits to tell it from one that is `stepNs` away.
 * @param {number} ns
 * @param {number} stepNs
 * @param {number} [scaleNs] The time that decides the unit, so that a ruler uses only one.
 */
export function formatInstant(ns, stepNs, scaleNs = ns) {
  const [unit, exponent] = scaleNs >= 1e9 ? ["s", 9] : scaleNs >= 1e6 ? ["ms", 6] : ["µs", 3];
  const digits = clamp(exponent - Math.floor(Math.log10(Math.max(stepNs, 1))), 0, exponent);
  return ns === 0 ? "0" : `${(ns / 10 ** exponent).toFixed(digits)} ${unit}`;
}

/** @param {{ leftNs: number, rightNs: number }} span */
export function formatSpan({ leftNs, rightNs }) {
  const stepNs = (rightNs - leftNs) / 100;
  return `${formatInstant(leftNs, stepNs, rightNs)} – ${formatInstant(rightNs, stepNs)}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function formatPercent(part, whole) {
  if (!part || !whole) return "0%";
  const percent = (100 * part) / whole;
  if (percent < 0.05) return "<0.1%";
  return percent >= 99.95 ? `${Math.round(percent)}%` : `${percent.toFixed(1)}%`;
}

/** @param {number} count */
export function formatCount(count) {
  return count.toLocaleString("en-US");
}

/**
 * "1 thread", "2 threads".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function formatSize(bytes) {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB"];
  const power = clamp(Math.floor(Math.log2(bytes) / 10), 0, units.length - 1);
  const value = bytes / 1024 ** power;
  return `${value.toFixed(Number.isInteger(value) ? 0 : 1)} ${units[power]}`;
}

/**
 * @param {Date} date
 * @param {Date} now
 */
export function formatAge(date, now) {
  const minutes = Math.floor((now.getTime() - date.getTime()) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${counted(Math.floor(minutes / 60), "hour")} ago`;
  if (minutes < 7 * 24 * 60) return `${counted(Math.floor(minutes / (24 * 60)), "day")} ago`;
  return formatDay(date);
}

/** @param {string | Date} timestamp */
export function formatDay(timestamp) {
  return new Date(timestamp).toLocaleDateString("en-US", { dateStyle: "medium" });
}

/** @param {string | Date} timestamp */
export function formatDateTime(timestamp) {
  return new Date(timestamp).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "short" });
}
