// Colours a comparison's flame graph by what has changed.

import { signed } from "./changes.js";
import { formatDuration } from "./format.js";

/** @import { ComparedNodes, Comparison } from "../api/answer-types.js" */
/** @import { Box, Scene, Tint } from "./scene.js" */

/** With too few runs for a test, a change gets a faint colour from this share of all the time. */
const UNTESTED_SHARE = 0.005;

/**
 * A path takes its method's colour only if it has changed that way itself, and past the floors.
 * @param {ComparedNodes} nodes
 * @param {number} index
 * @param {Pick<Comparison, "gate" | "runs_needed" | "total">} comparison
 * @returns {Tint}
 */
export function tintOf(nodes, index, { gate, runs_needed, total }) {
  const [baseNs, headNs] = [nodes.base_ns[index], nodes.head_ns[index]];
  const [sizeNs, isSlower] = [Math.abs(headNs - baseNs), headNs > baseNs];
  const relativeNs = (Math.min(baseNs, headNs) * gate.min_time_percent) / 100;
  if (!sizeNs || sizeNs < Math.max(gate.min_time_ns, relativeNs)) return "same";
  if (nodes.outcome[index] === (isSlower ? "regressed" : "improved"))
    return isSlower ? "slower" : "faster";
  if (runs_needed === null || sizeNs < total.base_ns * UNTESTED_SHARE) return "same";
  return isSlower ? "maybe-slower" : "maybe-faster";
}

/**
 * @param {Box} box
 * @param {Tint} tint
 * @param {NonNullable<Box["sides"]>} sides
 * @returns {Box}
 */
function tinted(box, tint, sides) {
  const { frame } = box;
  const changeNs = sides.ns[1] - sides.ns[0];
  const change = signed(changeNs, formatDuration);
  const plain = { ...box, tint, sides, category: "other", caption: changeNs ? change : "" };
  if (!frame || tint === "same") return plain;
  // The number leads, so that a colour never stands without it.
  const [short, shortest] = [`${change}  ${frame.parts.short}`, `${change}  ${frame.parts.shortest}`];
  const parts = { prefix: "", short, shortest, keptLength: change.length };
  return { ...plain, frame: { ...frame, parts }, caption: "" };
}

/**
 * @param {Scene} scene Laid out from `nodes`.
 * @param {ComparedNodes} nodes
 * @param {Comparison} comparison
 * @returns {Scene}
 */
export function colourByChange(scene, nodes, comparison) {
  const indexOfKey = new Map(nodes.key.map((key, index) => [key, index]));
  const { base_ns, head_ns, base_calls, head_calls } = nodes;
  const rows = scene.rows.map((row) =>
    row.map((box) => {
      const i = indexOfKey.get(box.key) ?? 0;
      return tinted(box, tintOf(nodes, i, comparison), {
        ns: [base_ns[i], head_ns[i]],
        calls: base_calls && head_calls && [base_calls[i], head_calls[i]],
      });
    }),
  );
  return { ...scene, rows };
}
