// A flame graph that the server laid out whole. A view of it only chooses among its nodes.

import { FLAG, readFrames } from "../logic/scene.js";
import { WINDOW_ROWS } from "../views/chart-pictures.js";
import { isNamed } from "./answers.js";

/** @import { FlameReply, Method } from "../api/types.js" */

/** @template {FlameReply} Reply It may have more columns, as a comparison's does. */
export class WholeFlame {
  /** For each node, the one after its last descendant. */
  #ends;

  /** @param {Reply} reply */
  constructor(reply) {
    this.reply = reply;
    this.frames = readFrames(reply.frames);
    const { parent } = reply.nodes;
    const ends = (this.#ends = Uint32Array.from(parent, (_, index) => index + 1));
    for (let i = parent.length; i--;)
      if (parent[i] >= 0) ends[parent[i]] = Math.max(ends[parent[i]], ends[i]);
  }

  /**
   * Answers as the route `flame` does, top-down. With `width=0` it gives only the selected path.
   * @param {URLSearchParams} params
   * @param {((method: Method) => boolean) | null} matches
   * @returns {Reply}
   */
  view(params, matches) {
    const { reply } = this;
    const match = this.frames.map((frame) => Number(matches?.(frame) ?? false));
    const selected = this.#select(params, match);
    const { picked, parents, blockEnds, deeper, minNs } = this.#pick(params, selected);
    const columns = Object.entries(reply.nodes).map(([name, values]) => [
      name,
      values && picked.map((index) => values[index]),
    ]);
    /** @type {Reply["nodes"]} */
    const nodes = { ...Object.fromEntries(columns), parent: parents };
    const matchesBefore = this.#countMatches(match);
    picked.forEach((index, at) => {
      const last = blockEnds.get(at);
      const holdsMatch = matchesBefore[this.#ends[last ?? index]] > matchesBefore[index];
      nodes.flags[at] &= ~(FLAG.matchWithin | (match[nodes.frame[at]] ? FLAG.foldable : 0));
      nodes.flags[at] |= holdsMatch ? FLAG.matchWithin : 0;
      if (last === undefined) return;
      nodes.width_ns[at] = reply.nodes.start_ns[last] + reply.nodes.width_ns[last] - nodes.start_ns[at];
      [nodes.frame[at], nodes.key[at]] = [-1, 0];
    });
    const place = picked.indexOf(selected);
    const frames = { ...reply.frames, match };
    return { ...reply, frames, nodes, deeper, min_ns: minNs, selected: place < 0 ? null : place };
  }

  /**
   * Adds up nodes by group. One inside another of its group adds only to the calls and self time.
   * @template Group
   * @param {(frame: number, parentFrame: number) => Group | undefined} groupOf
   */
  addUp(groupOf) {
    const { nodes, clock } = this.reply;
    /** @type {Map<Group, { calls: number, wallNs: number, cpuNs: number, waitingNs: number, end: number }>} */
    const sums = new Map();
    nodes.frame.forEach((frame, index) => {
      const group = frame < 0 ? undefined : groupOf(frame, nodes.frame[nodes.parent[index]] ?? -1);
      if (group === undefined) return;
      const sum = sums.get(group) ?? { calls: 0, wallNs: 0, cpuNs: 0, waitingNs: 0, end: 0 };
      sums.set(group, sum);
      sum.calls += nodes.calls?.[index] ?? 0;
      if (index < sum.end) return;
      sum.wallNs += nodes.total_wall_ns?.[index] ?? 0;
      sum.cpuNs += nodes.total_cpu_ns?.[index] ?? 0;
      sum.waitingNs += nodes.total_waiting_ns?.[index] ?? 0;
      sum.end = this.#ends[index];
    });
    return [...sums].map(([group, { calls, wallNs, cpuNs, waitingNs }]) => ({
      group,
      calls: nodes.calls && calls,
      totalNs: { wall: wallNs, cpu: cpuNs, waiting: nodes.total_waiting_ns ? waitingNs : Math.max(0, wallNs - cpuNs) }[clock],
    }));
  }

  /**
   * For each node and for the end, how many nodes before it match.
   * @param {number[]} match By frame.
   */
  #countMatches(match) {
    const { frame } = this.reply.nodes;
    const counts = new Uint32Array(frame.length + 1);
    frame.forEach((each, index) => (counts[index + 1] = counts[index] + (match[each] ?? 0)));
    return counts;
  }

  /**
   * The node that `select`, `method` or `find` asks for, or -1.
   * @param {URLSearchParams} params
   * @param {number[]} match
   */
  #select(params, match) {
    const { key, frame, width_ns: widthsNs } = this.reply.nodes;
    const [find, method] = [params.get("find"), params.get("method")];
    const current = params.has("select") ? key.indexOf(Number(params.get("select"))) : -1;
    if (!find && (current >= 0 || !method)) return current;
    const isWanted = find ? match : this.frames.map((each) => isNamed(each, method));
    const found = [...frame.keys()].filter((index) => isWanted[frame[index]]);
    found.sort((a, b) => widthsNs[b] - widthsNs[a]);
    const at = find ? found.indexOf(current) : -1;
    return found.at(find === "previous" ? Math.max(at, 0) - 1 : (at + 1) % found.length) ?? -1;
  }

  /**
   * The nodes in view. A run of siblings under a pixel wide gives only its first, as a block.
   * @param {URLSearchParams} params
   * @param {number} selected It is shown however narrow it is.
   */
  #pick(params, selected) {
    const { nodes, total_ns: totalNs } = this.reply;
    const [leftNs, widthPx, topRow] = ["left_ns", "width", "top_row"].map((name) => Number(params.get(name)));
    const rightNs = Number(params.get("right_ns") ?? totalNs);
    const endRow = topRow + (widthPx ? Number(params.get("rows") ?? WINDOW_ROWS) : Infinity);
    const minNs = Math.max(Math.floor((rightNs - leftNs) / widthPx), 1);
    /** @type {number[][]} */
    const [picked, parents] = [[], []];
    /** @type {Map<number, number>} By place in `picked`: the last sibling of that block. */
    const blockEnds = new Map();
    /** @type {number[]} By depth: the place in `picked` of the latest node. */
    const places = [];
    let deeper = false;
    for (let i = 0; i < nodes.depth.length;) {
      const [depth, startNs, widthNs] = [nodes.depth[i], nodes.start_ns[i], nodes.width_ns[i]];
      const isSelected = i <= selected && selected < this.#ends[i];
      const isInView = widthPx > 0 && widthNs > 0 && startNs < rightNs && startNs + widthNs > leftNs;
      const isWide = isSelected || (isInView && widthNs >= minNs);
      deeper ||= depth >= endRow;
      if ((isInView || isSelected) && depth >= topRow && depth < endRow) {
        const latest = picked.length - 1;
        const joins = !isWide && blockEnds.has(latest) && nodes.parent[picked[latest]] === nodes.parent[i];
        if (!joins) {
          parents.push(places[depth - 1] ?? -1);
          places[depth] = picked.push(i) - 1;
        }
        if (!isWide) blockEnds.set(picked.length - 1, i);
      }
      i = isWide && depth < endRow ? i + 1 : this.#ends[i];
    }
    return { picked, parents, blockEnds, deeper, minNs };
  }
}
