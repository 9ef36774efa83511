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
        ...(nodes.total_waiting_ns !== undefined && {
          self_waiting_ns: nodes.self_waiting_ns?.[index] ?? null,
          total_waiting_ns: nodes.total_waiting_ns?.[index] ?? null,
        }),
      },
      ns: this.totalNs(index),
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
    return this.#timeNs("self", index);
  }

  /**
   * Total time on the reply's clock. Waiting callees can exceed their caller, and are then narrower.
   * @param {number} index
   */
  totalNs(index) {
    return this.reply.clock === "waiting" ? this.#timeNs("total", index) : this.nodes.width_ns[index];
  }

  /**
   * @param {"self" | "total"} time
   * @param {number} index
   */
  #timeNs(time, index) {
    const { nodes, clock } = this.reply;
    const wallNs = nodes[`${time}_wall_ns`]?.[index] ?? 0;
    const cpuNs = nodes[`${time}_cpu_ns`]?.[index] ?? 0;
    const waitingNs = nodes[`${time}_waiting_ns`]?.[index] ?? Math.max(0, wallNs - cpuNs);
    return { wall: wallNs, cpu: cpuNs, waiting: waitingNs }[clock];
  }

  /**
   * The path that a tree table opens at first: to the app's heaviest method, or else the heaviest.
   * @returns {number | null}
   */
  firstOpenKey() {
    const { parent, key, width_ns: widthsNs } = this.nodes;
    const inApp = [...key.keys()].filter((index) => this.frame(index)?.category === "app");
    let target = inApp.sort((a, b) => widthsNs[b] - widthsNs[a])[0];
    if (target === undefined) for (target = 0; parent[target + 1] === target && key[target + 1];) target++;
    return key[target] || null;
  }
}
