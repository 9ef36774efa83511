// Reads the nodes of a `flame` reply.

import { omittedFrames, readFrames } from "./scene.js";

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
      stack: omittedFrames(nodes.depth[0]).concat(
        this.path(index).flatMap((at) => this.frame(at) ?? []),
      ),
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

  /**
   * @param {(frame: Frame) => boolean} accepts
   * @returns {number} -1 if it accepts none.
   */
  heaviest(accepts) {
    const widthsNs = this.nodes.width_ns;
    let best = -1;
    for (let i = 0; i < this.size; i++) {
      const frame = this.frame(i);
      if (frame && accepts(frame) && (best < 0 || widthsNs[i] > widthsNs[best])) best = i;
    }
    return best;
  }

  /**
   * The selected path, or else the selected method's heaviest.
   * @param {{ key: number | null, method: string | null }} selection
   */
  findSelected({ key, method }) {
    const index = this.find(key);
    return index < 0 && method ? this.heaviest(({ id }) => id === method) : index;
  }

  /**
   * The keys that a tree table must open to show a node.
   * @param {number} index
   */
  keysAbove(index) {
    return this.path(index)
      .slice(0, -1)
      .map((at) => this.nodes.key[at]);
  }

  /** The keys that it opens at first: through the app's heaviest method, or else the heaviest path. */
  firstOpenKeys() {
    const { parent, key } = this.nodes;
    let target = this.heaviest(({ category }) => category === "app");
    if (target < 0 && this.size) for (target = 0; parent[target + 1] === target;) target++;
    return this.path(target)
      .map((index) => key[index])
      .filter(Boolean);
  }
}
