// Says what a page left out to keep within its size.

import { formatCount, formatDuration, formatPercent, formatSize } from "../logic/format.js";
import { worded } from "../logic/words.js";
import { element } from "../ui/dom.js";

/** @import { FlameReply } from "../api/types.js" */
/** @import { PageData } from "./data.js" */

/**
 * @param {FlameReply} flame
 * @returns {string | false}
 */
export function describeLeftOutPaths({ nodes, min_ns: minNs, total_ns: totalNs }) {
  const ns = nodes.width_ns.reduce((sum, width, i) => sum + (nodes.frame[i] < 0 ? width : 0), 0);
  return (
    ns > 0 &&
    `call paths under ${formatDuration(minNs)}, which take ${formatPercent(ns, totalNs)} of the time and show as pale boxes`
  );
}

/**
 * @param {number} keptCount
 * @param {number} count
 * @param {string} which Such as "lightest".
 * @returns {string | false}
 */
export function describeLeftOutRows(keptCount, count, which, things = worded("methods", "sections")) {
  return keptCount < count && `the ${which} ${formatCount(count - keptCount)} of ${formatCount(count)} ${things}`;
}

/**
 * @param {PageData} data
 * @param {(string | false)[]} parts
 * @param {string} consequence
 */
export function leftOutNotice(data, parts, consequence) {
  const list = parts.filter(Boolean).join(", and ");
  const text = `To stay within ${formatSize(data.max_bytes)}, this file leaves out ${list}. ${consequence}`;
  return list !== "" && element("p", { class: "notice" }, text);
}
