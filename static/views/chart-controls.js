// The controls over the bottom of a chart: the minimap, and the buttons to page through deep stacks.

import { Minimap } from "../chart/minimap.js";
import { formatCount, formatDuration } from "../logic/format.js";
import { lengthOf, widen } from "../logic/viewport.js";
import { element, linkButton } from "../ui/dom.js";

/** @import { Chart } from "../chart/chart.js" */
/** @import { Scene } from "../logic/scene.js" */
/** @import { Picture } from "./chart-pictures.js" */
/** @import { ViewSession } from "./session.js" */

export class ChartControls {
  #session;
  #chart;
  #minimap;
  #length = element("span", { class: "muted" });
  #depth = element("span", { class: "muted" });
  #up = linkButton("Shallower", () => this.#page(-this.#rows));
  #down = linkButton("Deeper", () => this.#page(this.#rows));
  #depthPanel = element(
    "div",
    { class: "floating row", hidden: true },
    this.#depth,
    this.#up,
    this.#down,
  );
  #zoomPanel;
  #rows = 0;

  /**
   * @param {ViewSession} session
   * @param {Chart} chart
   * @param {boolean} inTimeOrder
   */
  constructor(session, chart, inTimeOrder) {
    this.#session = session;
    this.#chart = chart;
    this.#minimap = new Minimap((share) => {
      const { bounds, view } = chart;
      chart.panBy((bounds.leftNs + share * lengthOf(bounds) - view.leftNs) / lengthOf(view) - 0.5);
    });
    const reset = linkButton("Reset zoom", () => session.update({ zoom: null }));
    const asRange = linkButton("Select range", () => this.#selectRange());
    const actions = element(
      "div",
      { class: "row" },
      this.#length,
      inTimeOrder && !session.embedded && asRange,
      reset,
    );
    this.#zoomPanel = element(
      "div",
      { class: "floating zoom-panel", hidden: true },
      this.#minimap.element,
      actions,
    );
    this.element = element("div", { class: "chart-controls" }, this.#depthPanel, this.#zoomPanel);
  }

  /**
   * @param {Scene} whole
   * @param {Picture[]} pictures
   */
  show(whole, pictures) {
    const deeper = pictures.some((picture) => picture.deeper);
    this.#rows = pictures[0].rows;
    const { view, zoomed } = this.#chart;
    const { topRow } = this.#session.state;
    this.#zoomPanel.hidden = !zoomed;
    if (zoomed) {
      this.#minimap.show(whole, view);
      this.#length.textContent = formatDuration(lengthOf(view));
    }
    this.#depthPanel.hidden = !deeper && !topRow;
    if (this.#depthPanel.hidden) return;
    this.#depth.textContent = `Stack levels ${formatCount(topRow + 1)} to ${formatCount(topRow + this.#rows)}`;
    this.#up.disabled = !topRow;
    this.#down.disabled = !deeper;
  }

  /** @param {number} rows */
  #page(rows) {
    this.#session.update({ topRow: Math.max(0, this.#session.state.topRow + rows) });
    this.#chart.element.scrollTop = 0;
  }

  #selectRange() {
    const { leftNs, rightNs } = widen(this.#chart.view, this.#chart.bounds, 0);
    this.#session.update({ fromNs: leftNs, toNs: rightNs, zoom: null });
  }
}
