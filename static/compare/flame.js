// The differential flame graph.

import { Chart } from "../chart/chart.js";
import { hasFoldMark } from "../chart/lettering.js";
import { percentChange, signed } from "../logic/changes.js";
import { layOutDifference } from "../logic/difference-scene.js";
import { formatCount, formatDuration } from "../logic/format.js";
import { DIRECTIONS, neighbour } from "../logic/scene.js";
import { lengthOf } from "../logic/viewport.js";
import { element, fill, placeNear } from "../ui/dom.js";
import { methodHeading } from "../views/method-parts.js";
import { SIDES, SIDE_LABELS, segmented } from "./parts.js";

/** @import { ComparedPath, Comparison, Side } from "../api/answer-types.js" */
/** @import { Box, Scene, Tint } from "../logic/scene.js" */

const TOOLTIP_GAP_PX = 14;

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
  #onPick;
  #chart;
  #head = element("div", { class: "section-head" });
  #tooltip = element("div", { class: "tooltip", role: "tooltip", hidden: true });
  #reset = element("button", { hidden: true, onclick: () => this.#zoomTo(null) }, "Reset zoom");
  /** @type {Set<number>} */
  #opened = new Set();
  /** @type {{ side: Side, method: string | null }} */
  #view = { side: "head", method: null };
  /** @type {Scene | null} */
  #scene = null;
  /** @type {number | null} The path that the keys move from. */
  #cursor = null;

  /**
   * @param {Comparison} comparison
   * @param {(change: { widths?: Side, method?: string | null }) => void} onPick
   */
  constructor(comparison, onPick) {
    this.#comparison = comparison;
    this.#onPick = onPick;
    this.#chart = new Chart({
      label: "Differential flame graph",
      ruler: false,
      ownsWheel: () => true,
      onMove: () => {},
      onResize: () => {},
      onMenu: () => {},
      onPaint: () => (this.#reset.hidden = !this.#chart.zoomed),
      onClick: (box, onFoldMark) => this.#click(box, onFoldMark),
      onDoubleClick: (box) => this.#zoomTo(box),
      onHover: (box, event) => this.#hover(box, event),
    });
    this.#chart.element.addEventListener("keydown", (event) => this.#press(event));
    this.element = element(
      "section",
      { "aria-label": "Flame graph" },
      this.#head,
      element("div", { class: "chart-view difference" }, this.#chart.element),
      this.#tooltip,
    );
  }

  /**
   * @param {Side} side
   * @param {string | null} method
   */
  show(side, method) {
    const keepsZoom = this.#scene && side === this.#view.side;
    this.#view = { side, method };
    const whole = (this.#scene = layOutDifference(this.#comparison, {
      ...this.#view,
      opened: this.#opened,
    }));
    const content = { whole, detail: null, searching: false };
    this.#chart.show(
      { ...content, isSelected: (box) => box.match },
      keepsZoom ? this.#chart.view : null,
    );
    this.element.style.setProperty("--rows", String(whole.rows.length));
    this.#fillHead();

    const marked = whole.rows.flat().filter((box) => box.match);
    const current = marked.find((box) => box.key === this.#cursor);
    const shown = current ?? marked.sort((a, b) => this.#changeNs(b) - this.#changeNs(a))[0];
    this.#cursor = shown?.key ?? null;
    if (shown) this.#chart.moveTo(this.#chart.reveal(shown));
  }

  /** @param {Box} box */
  #changeNs({ key }) {
    const path = this.#comparison.flame[key];
    return Math.abs(path.head_ns - path.base_ns);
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
      this.#reset,
      element("span", { class: "muted" }, "Widths from"),
      segmented(
        "Widths",
        SIDES.map((side) => [side, SIDE_LABELS[side]]),
        this.#view.side,
        (widths) => this.#onPick({ widths }),
      ),
    );
  }

  /** @param {Box | null} box */
  #zoomTo(box) {
    this.#chart.moveTo(box ? { leftNs: box.leftNs, rightNs: box.rightNs } : this.#chart.bounds);
  }

  /** @param {Box | null} box */
  #select(box) {
    this.#cursor = box?.key ?? null;
    this.#onPick({ method: box?.frame?.id ?? null });
  }

  /**
   * @param {Box | null} box
   * @param {boolean} onFoldMark
   */
  #click(box, onFoldMark) {
    const widthPx = box ? (lengthOf(box) / lengthOf(this.#chart.view)) * this.#chart.widthPx : 0;
    if (box?.folded.length) this.#opened.add(box.key);
    else if (box && onFoldMark && hasFoldMark(box, widthPx)) this.#opened.delete(box.key);
    this.#select(box);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const scene = this.#scene;
    if (!scene || event.ctrlKey || event.metaKey || event.altKey) return;
    const current = scene.rows.flat().find((box) => box.key === this.#cursor) ?? null;
    const { key } = event;
    if (key in DIRECTIONS)
      this.#select(
        current ? (neighbour(scene, current, DIRECTIONS[key]) ?? current) : scene.rows[0]?.[0],
      );
    else if (key.toLowerCase() === "f") this.#zoomTo(current);
    else if (key === "0") this.#zoomTo(null);
    else if (key === "Escape") this.#select(null);
    else if (!this.#chart.moveByKey(key)) return;
    event.preventDefault();
  }

  /**
   * @param {Box | null} box
   * @param {MouseEvent | null} pointer
   */
  #hover(box, pointer) {
    this.#tooltip.hidden = !box;
    if (!box || !pointer) return;
    const path = this.#comparison.flame[box.key];
    fill(
      this.#tooltip,
      methodHeading(path),
      pathTable(path),
      element(
        "p",
        { class: "muted" },
        `${TINT_LABELS[box.tint ?? "same"]}. Means of this call path.`,
      ),
    );
    placeNear(this.#tooltip, pointer.clientX, pointer.clientY, TOOLTIP_GAP_PX);
  }
}

/** @param {ComparedPath} path */
function pathTable({ base_ns, head_ns, base_calls, head_calls }) {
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
    "table",
    { class: "clocks" },
    element("tr", {}, heads),
    base_calls !== null && head_calls !== null && row("Calls", base_calls, head_calls, formatCount),
    row("Total", base_ns, head_ns, formatDuration),
  );
}
