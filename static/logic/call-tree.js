// Reads the nodes of a `flame` reply.

import { readFrames } from "./scene.js";

/** @import { FlameReply } from "../api/types.js" */
/** @import { Frame, Picked } from "./scene.js" */

export class CallTree {
  #whole;

  /**
   * @param {FlameReply} reply
   * @param {string} whole What the reply's total is, in words.
   */
  constructor(reply, whole) {
    this.reply = reply;
    this.nodes = reply.nodes;
    this.frames = readFrames(reply.frames);
    this.size = reply.nodes.key.length;
    this.#whole = whole;
  }

  /**
   * @param {number} index
   * @returns {Frame | null} Null for a block.
   */
  frame(index) {
    return this.frames[this.nodes.frame[index]] ?? null;
  }

  /**
   * @param {number | null} key
   * @returns {number} -1 if the reply lacks it.
   */
  find(key) {
    return key ? this.nodes.key.indexOf(key) : -1;
  }

  /**
   * The nodes from the first row down to this one.
   * @param {number} index
   */
  path(index) {
    const path = [];
    for (let at = index; at >= 0; at = this.nodes.parent[at]) path.push(at);
    return path.reverse();
  }

  /**
   * @param {number} index
   * @returns {Picked | null}
   */
  describe(index) {
    const frame = this.frame(index);
    if (!frame) return null;
    const { nodes } = this;
    return {
      frame,
      stack: this.path(index).flatMap((at) => this.frame(at) ?? []),
      times: {
        self_wall_ns: nodes.self_wall_ns?.[index] ?? null,
        total_wall_ns: nodes.total_wall_ns?.[index] ?? null,
        self_cpu_ns: nodes.self_cpu_ns?.[index] ?? null,
        total_cpu_ns: nodes.total_cpu_ns?.[index] ?? null,
      },
      ns: nodes.width_ns[index],
      wholeNs: this.reply.total_ns,
      whole: this.#whole,
      calls: nodes.calls?.[index] ?? null,
      call: null,
      flags: nodes.flags[index],
    };
  }

  /**
   * Self time on the reply's clock.
   * @param {number} index
   */
  selfNs(index) {
    const wallNs = this.nodes.self_wall_ns?.[index] ?? 0;
    const cpuNs = this.nodes.self_cpu_ns?.[index] ?? 0;
    return { wall: wallNs, cpu: cpuNs, waiting: Math.max(0, wallNs - cpuNs) }[this.reply.clock];
  }

  /** The keys to open so that a tree table shows the app's heaviest method, or else the heaviest path. */
  keysToFirstAppFrame() {
    const { nodes } = this;
    let target = -1;
    for (let i = 0; i < this.size; i++) {
      const heavier = target < 0 || nodes.width_ns[i] > nodes.width_ns[target];
      if (heavier && this.frame(i)?.category === "app") target = i;
    }
    if (target < 0 && this.size) for (target = 0; nodes.parent[target + 1] === target;) target++;
    return this.path(target)
      .map((index) => nodes.key[index])
      .filter(Boolean);
  }
}
