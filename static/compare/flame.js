// The comparison's flame graph: the viewer's chart, with its boxes coloured by their change.

import { Loader } from "../api/loader.js";
import { messageOf } from "../api/request.js";
import { CallTree } from "../logic/call-tree.js";
import { percentChange, signed } from "../logic/changes.js";
import { colourByChange, tintOf } from "../logic/difference-colours.js";
import { layOutFlame } from "../logic/flame-scene.js";
import { formatCount, formatDuration } from "../logic/format.js";
import { NO_SELECTION, toParams } from "../logic/state.js";
import { covers, lengthOf, widen } from "../logic/viewport.js";
import { element, fill } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { segmented } from "../ui/widgets.js";
import { WINDOW_ROWS } from "../views/chart-pictures.js";
import { ChartView } from "../views/chart-view.js";
import { SIDES, SIDE_LABELS } from "./parts.js";

/** @import { ComparedNodes, Comparison, Side } from "../api/answer-types.js" */
/** @import { Params } from "../api/types.js" */
/** @import { Box, Tint } from "../logic/scene.js" */
/** @import { Span } from "../logic/viewport.js" */
/** @import { ViewSession } from "../views/session.js" */

/** The first picture is fine enough for a few zooms. */
export const FIRST_WIDTH_PX = 4000;
/** A box narrower than this is zoomed to, with this many of its widths on each side. */
const MIN_SHOWN_PX = 24;
const ZOOM_MARGIN = 4;

/** @typedef {{ widths: Side, key: number, topRow: number, zoom: Span | null }} Place */

/** @type {Record<Tint, string>} */
const TINT_LABELS = {
  slower: "Slower",
  faster: "Faster",
  "maybe-slower": "Slower, but untested",
  "maybe-faster": "Faster, but untested",
  same: "Within the noise or the floors",
};

export class DifferenceFlame {
  #comparison;
  #session;
  #request;
  #onWidths;
  #view;
  #finder = new Loader();
  #head = element("div", { class: "section-head" });
  /** @type {Side} */
  #widths = "head";

  /**
   * @param {Comparison} comparison Its flame graph has the head's widths.
   * @param {ViewSession} session
   * @param {(extra: Params, signal: AbortSignal) => Promise<Comparison>} request
   * @param {(side: Side) => void} onWidths
   */
  constructor(comparison, session, request, onWidths) {
    this.#comparison = comparison;
    this.#session = session;
    this.#request = request;
    this.#onWidths = onWidths;
    this.#view = new ChartView(session, {
      label: "Differential flame graph",
      inTimeOrder: false,
      key: () => [this.#widths, session.state.topRow],
      load: (part, widthPx, signal) => this.#load(part, widthPx, signal),
      numbers: pathNumbers,
    });
    this.#view.element.classList.add("card", "difference");
    this.#view.element.addEventListener("keydown", (event) => this.#press(event));
    this.element = element("section", { "aria-label": "Flame graph" }, this.#head, this.#view.element);
  }

  /** @param {Side} widths */
  show(widths) {
    this.#widths = widths;
    this.#fillHead();
    this.#view.update();
  }

  leave() {
    this.#finder.cancel();
    this.#view.leave();
  }

  /**
   * Finds the selected method's widest box, which may be too narrow to have been loaded, or only in
   * the other side's graph.
   * @param {(place: Place) => void} onPlace It is not called if the selection changes first.
   */
  findSelection(onPlace) {
    const { method } = this.#session.state;
    /** @param {AbortSignal} signal */
    const find = async (signal) =>
      (await this.#placeOf(method, this.#widths, signal)) ??
      this.#placeOf(method, this.#widths === "head" ? "base" : "head", signal);
    this.#finder.cancel();
    this.#finder.load(
      method,
      find,
      (place) => {
        const { state } = this.#session;
        if (state.method !== method || state.key) return;
        if (place) onPlace(place);
        else toast("It takes too little time to have a box in the flame graph.");
      },
      (error) => toast(messageOf(error)),
    );
  }

  /**
   * @param {string | null} method
   * @param {Side} widths
   * @param {AbortSignal} signal
   * @returns {Promise<Place | null>}
   */
  async #placeOf(method, widths, signal) {
    const params = toParams({ flame: true, widths, method, width: 0, limit: 1 });
    const { selected, nodes, total_ns } = (await this.#request(params, signal)).flame;
    if (selected === null) return null;
    const [leftNs, depth] = [nodes.start_ns[selected], nodes.depth[selected]];
    const box = { leftNs, rightNs: leftNs + nodes.width_ns[selected] };
    const whole = { leftNs: 0, rightNs: total_ns };
    /** @param {Span} view */
    const shows = (view) =>
      covers(view, box) &&
      (lengthOf(box) / lengthOf(view)) * this.#view.element.clientWidth >= MIN_SHOWN_PX;
    const present = widths === this.#widths ? this.#session.state.zoom : null;
    let zoom = shows(whole) ? null : widen(box, whole, ZOOM_MARGIN);
    if (present && shows(present)) zoom = present;
    return { widths, key: nodes.key[selected], topRow: depth - (depth % WINDOW_ROWS), zoom };
  }

  /**
   * @param {Span | null} part
   * @param {number} widthPx
   * @param {AbortSignal} signal
   */
  async #load(part, widthPx, signal) {
    const { topRow } = this.#session.state;
    let { flame } = this.#comparison;
    if (this.#widths !== "head" || topRow || (part && lengthOf(part) / widthPx < flame.min_ns)) {
      const view = toParams({
        flame: true,
        limit: 1,
        widths: this.#widths,
        width: widthPx,
        top_row: topRow,
        left_ns: part?.leftNs ?? null,
        right_ns: part?.rightNs ?? null,
      });
      ({ flame } = await this.#request(view, signal));
    }
    const span = part ?? { leftNs: 0, rightNs: Math.max(flame.total_ns, 1) };
    const tree = new CallTree(flame, "");
    const layOut = () => {
      const scene = this.#layOut(tree, flame.nodes, span);
      if (!part) this.element.style.setProperty("--rows", String(scene.rows.length));
      return scene;
    };
    return { span, rows: WINDOW_ROWS, deeper: flame.deeper, layOut };
  }

  /**
   * @param {CallTree} tree
   * @param {ComparedNodes} nodes
   * @param {Span} span
   */
  #layOut(tree, nodes, span) {
    const { key, method, unfoldedKeys } = this.#session.state;
    /** @param {number} index */
    const tint = (index) => tintOf(nodes, index, this.#comparison);
    const folded = layOutFlame(tree, span, {
      enabled: true,
      opened: new Set(unfoldedKeys),
      selected: key,
      separates: (child, parent) =>
        tint(child) !== tint(parent) || (!key && tree.frame(child)?.id === method),
    });
    return colourByChange(folded, nodes, this.#comparison);
  }

  #fillHead() {
    /** @type {Tint[]} */
    const tints = this.#comparison.runs_needed
      ? ["maybe-slower", "maybe-faster", "same"]
      : ["slower", "faster", "same"];
    const legend = tints.map((tint) => {
      const swatch = element("span", { class: "swatch" });
      swatch.style.setProperty("--colour", `var(--${tint})`);
      return element("li", { class: "row" }, swatch, TINT_LABELS[tint]);
    });
    fill(
      this.#head,
      element("h2", {}, "Flame graph"),
      element("ul", { class: "tints muted" }, legend),
      element("span", { class: "muted" }, "Widths from"),
      segmented(
        "Widths",
        SIDES.map((side) => [side, SIDE_LABELS[side]]),
        this.#widths,
        this.#onWidths,
      ),
    );
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") this.#session.update(NO_SELECTION);
    else if (!this.#view.onKey(event)) return;
    event.preventDefault();
  }
}

/** @param {Box} box */
function pathNumbers({ tint, sides }) {
  /** @type {(label: string, base: number, head: number, format: (value: number) => string) => HTMLElement} */
  const row = (label, base, head, format) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, label),
      [format(base), format(head), signed(head - base, format), percentChange({ base, head })].map(
        (text) => element("td", {}, text),
      ),
    );
  const heads = ["", "Base", "Head", "Change", ""].map((text) => element("th", {}, text));
  return element(
    "div",
    { class: "numbers" },
    element(
      "table",
      { class: "clocks" },
      element("tr", {}, heads),
      sides?.calls && row("Calls", ...sides.calls, formatCount),
      sides && row("Total", ...sides.ns, formatDuration),
    ),
    element("p", { class: "muted" }, `${TINT_LABELS[tint ?? "same"]}. Means of this call path.`),
  );
}
