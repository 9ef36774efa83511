// A canvas that shows scenes, and that can be zoomed, panned and scrolled. It loads nothing.

import { boxAt } from "../logic/scene.js";
import { confine, covers, lengthOf, pan, reveal, zoom } from "../logic/viewport.js";
import { element } from "../ui/dom.js";
import { palette, prepare, onAppearanceChange } from "./canvas.js";
import { listenForGestures } from "./gestures.js";
import { FOLD_MARK_PX } from "./label-painter.js";
import { Painter, ROW_PX } from "./painter.js";
import { RULER_PX, paintRuler } from "./ruler.js";

/** @import { Box, Scene } from "../logic/scene.js" */
/** @import { Span } from "../logic/viewport.js" */

/** Lets the last rows be scrolled clear of the controls that float over the bottom. */
const BOTTOM_SPACE_PX = 64;
const KEY_ZOOM = 1.4;
const KEY_PAN = 0.15;

/**
 * @typedef {object} ChartOptions
 * @property {string} label
 * @property {boolean} ruler
 * @property {() => boolean} ownsWheel
 * @property {() => void} onMove The user has zoomed or panned.
 * @property {() => void} onPaint
 * @property {() => void} onResize
 * @property {(box: Box | null, onFoldMark: boolean) => void} onClick
 * @property {(box: Box) => void} onDoubleClick
 * @property {(box: Box, event: MouseEvent) => void} onMenu
 * @property {(box: Box | null, event: MouseEvent | null) => void} onHover
 */

/**
 * @typedef {object} Content
 * @property {Scene} whole
 * @property {Scene | null} detail A finer picture of a part of it.
 * @property {boolean} searching
 * @property {(box: Box) => boolean} isSelected
 */

export class Chart {
  #canvas = element("canvas");
  #extent = element("div", { class: "chart-extent" }, this.#canvas);
  #options;
  #rulerPx;
  /** @type {Content | null} */
  #content = null;
  /** @type {MouseEvent | null} */
  #pointer = null;
  #paintRequested = false;

  /** @type {Span} */
  view = { leftNs: 0, rightNs: 1 };

  /** @param {ChartOptions} options */
  constructor(options) {
    this.#options = options;
    this.#rulerPx = options.ruler ? RULER_PX : 0;
    const attributes = {
      class: "chart",
      tabindex: 0,
      role: "application",
      "aria-label": options.label,
    };
    this.element = element(
      "div",
      { ...attributes, onscroll: () => this.#requestPaint() },
      this.#extent,
    );
    onAppearanceChange(this.element, () => {
      this.#paint();
      options.onResize();
    });
    this.#listenToPointer();
  }

  get widthPx() {
    return this.element.clientWidth;
  }

  get bounds() {
    return this.#content?.whole.span ?? this.view;
  }

  get zoomed() {
    return !covers(this.view, this.bounds);
  }

  /**
   * @param {Content} content
   * @param {Span | null} view Null for all of it.
   */
  show(content, view) {
    this.#content = content;
    this.view = confine(view ?? this.bounds, this.bounds);
    const rowCount = Math.max(content.whole.rows.length, content.detail?.rows.length ?? 0);
    this.#extent.style.height = `${this.#rulerPx + rowCount * ROW_PX + BOTTOM_SPACE_PX}px`;
    this.#requestPaint();
  }

  /** @param {Span} view */
  moveTo(view) {
    this.view = confine(view, this.bounds);
    this.#requestPaint();
    this.#options.onMove();
  }

  /**
   * @param {number} factor
   * @param {number} [clientX] By default the pointer, or the middle if the pointer is elsewhere.
   */
  zoomBy(factor, clientX = this.#pointer?.clientX) {
    this.moveTo(
      zoom(this.view, this.bounds, factor, clientX === undefined ? 0.5 : this.#shareAt(clientX)),
    );
  }

  /** @param {number} widths */
  panBy(widths) {
    this.moveTo(pan(this.view, this.bounds, widths));
  }

  /**
   * Zooms for W and S, and pans for A and D.
   * @param {string} key
   * @returns {boolean} Whether it was one of those.
   */
  moveByKey(key) {
    const letter = key.toLowerCase();
    if (letter === "w" || letter === "s") this.zoomBy(letter === "w" ? KEY_ZOOM : 1 / KEY_ZOOM);
    else if (letter === "a" || letter === "d") this.panBy(letter === "d" ? KEY_PAN : -KEY_PAN);
    else return false;
    return true;
  }

  /**
   * The view that shows some of a box. Its row is scrolled to at once.
   * @param {Box} box
   */
  reveal(box) {
    const { scrollTop, clientHeight } = this.element;
    const lowestTop = this.#rulerPx + (box.row + 2) * ROW_PX - clientHeight;
    this.element.scrollTop = Math.min(
      Math.max(scrollTop, lowestTop),
      Math.max(0, box.row - 1) * ROW_PX,
    );
    return reveal(this.view, this.bounds, box);
  }

  #listenToPointer() {
    const options = this.#options;
    listenForGestures(this.#canvas, {
      ownsWheel: options.ownsWheel,
      zoom: (factor, clientX) => this.zoomBy(factor, clientX),
      pan: (dxPx, dyPx) => {
        this.element.scrollTop += dyPx;
        this.panBy(dxPx / this.widthPx);
      },
      click: (event) => {
        if (event.detail > 1) return;
        const box = this.#boxUnder(event);
        const leftNs = Math.max(box?.leftNs ?? 0, this.view.leftNs);
        options.onClick(box, this.#timeAt(event.clientX - FOLD_MARK_PX) < leftNs);
      },
      hover: (event) => {
        this.#pointer = event;
        this.#requestPaint();
      },
    });
    this.#canvas.addEventListener("dblclick", (event) => {
      const box = this.#boxUnder(event);
      if (box) options.onDoubleClick(box);
    });
    this.#canvas.addEventListener("contextmenu", (event) => {
      const box = this.#boxUnder(event);
      if (!box?.frame) return;
      event.preventDefault();
      this.#pointer = null;
      options.onMenu(box, event);
    });
  }

  /** @param {number} clientX */
  #shareAt(clientX) {
    return (clientX - this.#canvas.getBoundingClientRect().left) / this.widthPx;
  }

  /** @param {number} clientX */
  #timeAt(clientX) {
    return this.view.leftNs + this.#shareAt(clientX) * lengthOf(this.view);
  }

  /** @param {MouseEvent} event */
  #boxUnder({ clientX, clientY }) {
    const yPx = clientY - this.#canvas.getBoundingClientRect().top - this.#rulerPx;
    if (!this.#content || yPx < 0) return null;
    const { whole, detail } = this.#content;
    const ns = this.#timeAt(clientX);
    const scene = detail && covers(detail.span, { leftNs: ns, rightNs: ns }) ? detail : whole;
    return boxAt(
      scene,
      Math.floor((yPx + this.element.scrollTop) / ROW_PX),
      ns,
      lengthOf(this.view) / this.widthPx,
    );
  }

  #requestPaint() {
    if (this.#paintRequested) return;
    this.#paintRequested = true;
    requestAnimationFrame(() => {
      this.#paintRequested = false;
      this.#paint();
    });
  }

  #paint() {
    const { clientWidth: widthPx, clientHeight: heightPx, scrollTop } = this.element;
    const hovered = widthPx && this.#pointer ? this.#boxUnder(this.#pointer) : null;
    this.#options.onHover(hovered, this.#pointer);
    if (!widthPx) return;
    // Preparing a canvas is slow the first time, so it is done while the data is still loading.
    const context = prepare(this.#canvas, widthPx, heightPx);
    if (!this.#content) return;
    const { whole, detail, searching, isSelected } = this.#content;
    const { view } = this;
    const topPx = this.#rulerPx - scrollTop;
    const painter = new Painter(context, {
      view,
      widthPx,
      heightPx,
      topPx,
      searching,
      isSelected,
      hovered,
    });
    if (detail) {
      // The coarse picture fills the parts of the view that the fine one does not cover.
      painter.paint(whole, {
        leftNs: view.leftNs,
        rightNs: Math.min(detail.span.leftNs, view.rightNs),
      });
      painter.paint(detail, {
        leftNs: Math.max(detail.span.leftNs, view.leftNs),
        rightNs: Math.min(detail.span.rightNs, view.rightNs),
      });
      painter.paint(whole, {
        leftNs: Math.max(detail.span.rightNs, view.leftNs),
        rightNs: view.rightNs,
      });
    } else {
      painter.paint(whole, view);
    }
    if (whole.lanes.length > 1 || whole.lanes[0]?.hasBand) painter.paintHeadings(whole.lanes);
    if (this.#rulerPx) {
      context.fillStyle = palette().page;
      context.fillRect(0, 0, widthPx, RULER_PX);
      paintRuler(context, view, widthPx);
    }
    this.#options.onPaint();
  }
}
