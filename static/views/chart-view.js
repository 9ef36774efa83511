// A tab with a chart: loads the whole picture, refines the part in view, and keeps the selection.

import { Loader } from "../api/loader.js";
import { Chart } from "../chart/chart.js";
import { neighbour, nextMatch } from "../logic/scene.js";
import { NO_SELECTION } from "../logic/state.js";
import { confine, covers, lengthOf, widen } from "../logic/viewport.js";
import { element } from "../ui/dom.js";
import { openMenu } from "../ui/menu.js";
import { ChartControls } from "./chart-controls.js";
import { frameMenu } from "./frame-menu.js";
import { Status } from "./status.js";
import { Tooltip } from "./tooltip.js";

/** @import { Box, Scene } from '../logic/scene.js' */
/** @import { State } from '../logic/state.js' */
/** @import { Span } from '../logic/viewport.js' */
/** @import { Session } from './session.js' */

/** How long after a movement the finer picture is asked for and the URL is written. */
const SETTLE_MS = 120;
/** The finer picture reaches this share of the view's width past each side, for panning. */
const MARGIN = 0.25;
const KEY_ZOOM = 1.4;
const KEY_PAN = 0.15;
/** A search result narrower than this is zoomed to. */
const MIN_FOUND_PX = 4;

/** @type {Record<string, 'up' | 'down' | 'left' | 'right'>} */
const DIRECTIONS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };

/**
 * @typedef {object} Picture
 * @property {Span} span
 * @property {boolean} deeper
 * @property {() => Scene} layOut
 */

/**
 * Where a chart's pictures come from.
 * @typedef {object} Source
 * @property {string} label
 * @property {boolean} inTimeOrder
 * @property {() => unknown} key Changes when the picture must be loaded again.
 * @property {(part: Span | null, widthPx: number, signal: AbortSignal) => Promise<Picture>} load
 * @property {(box: Box) => void} [toggleFold]
 */

export class ChartView {
  #session;
  #source;
  #chart;
  #status;
  #controls;
  #tooltip = new Tooltip();
  #wholeLoader = new Loader();
  #detailLoader = new Loader();
  /** @type {Picture[]} The whole, then the detail if there is one. */
  #pictures = [];
  /** @type {Scene[]} */
  #scenes = [];
  /** @type {Box | null} */
  #selected = null;
  /** @type {Box | null} */
  #lastMatch = null;
  #settleTimer = 0;
  #stale = true;
  #active = false;
  #loadedWidthPx = 0;
  #revealPending = false;

  /**
   * @param {Session} session
   * @param {Source} source
   */
  constructor(session, source) {
    this.#session = session;
    this.#source = source;
    this.#status = new Status(session);
    this.#chart = new Chart({
      label: source.label,
      ruler: source.inTimeOrder,
      ownsWheel: () => !document.body.classList.contains("inactive"),
      onMove: () => this.#settleSoon(),
      onResize: () =>
        this.#active && this.#chart.widthPx > 1.3 * this.#loadedWidthPx && this.update(),
      onPaint: () => this.#onPaint(),
      onHover: (box, pointer) => this.#tooltip.show(box, pointer),
      onClick: (box, onFoldMark) => this.#onClick(box, onFoldMark),
      onDoubleClick: (box) => this.#zoomTo(box),
      onMenu: (box, event) => this.#onMenu(box, event),
    });
    this.#controls = new ChartControls(session, this.#chart, source.inTimeOrder);
    const parts = [
      this.#chart.element,
      this.#controls.element,
      this.#status.element,
      this.#tooltip.element,
    ];
    this.element = element("div", { class: "chart-view" }, parts);
  }

  update() {
    if (!this.#active) this.#revealPending = true;
    this.#active = true;
    if (this.#chart.widthPx > 1.3 * this.#loadedWidthPx) this.#loadedWidthPx = this.#chart.widthPx;
    const key = [this.#source.key(), this.#loadedWidthPx];
    this.#status.load(
      this.#wholeLoader,
      key,
      (signal) => this.#loadAll(signal),
      (pictures) => {
        this.#pictures = pictures;
        this.#stale = false;
        this.#selected = null;
        this.#show();
        if (!this.#scenes[0].rows.some((row) => row.length)) this.#status.empty();
      },
    );
    if (!this.#stale) this.#show();
  }

  leave() {
    this.#active = false;
    this.#stale = true;
    this.#cancelSettling();
    this.#wholeLoader.cancel();
    this.#detailLoader.cancel();
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key meant something here.
   */
  onKey({ key, target }) {
    if (this.#stale) return false;
    const chart = this.#chart;
    const selected = this.#selected;
    const letter = key.toLowerCase();
    if (letter === "w" || letter === "s") chart.zoomBy(letter === "w" ? KEY_ZOOM : 1 / KEY_ZOOM);
    else if (letter === "a" || letter === "d") chart.panBy(letter === "d" ? KEY_PAN : -KEY_PAN);
    else if (letter === "f" && selected) this.#zoomTo(selected);
    else if (key === "0") this.#zoomTo(chart.bounds);
    else if (key === "Enter" && target === chart.element && selected) this.#toggleFold(selected);
    else if (key in DIRECTIONS) this.#move(DIRECTIONS[key]);
    else return false;
    return true;
  }

  /** @param {1 | -1} step */
  findNext(step) {
    if (this.#stale) return;
    const [whole, detail] = this.#scenes;
    const coarse = whole.rows.flat().filter((box) => !detail || !covers(detail.span, box));
    const box = nextMatch(
      coarse.concat(detail?.rows.flat() ?? []),
      this.#selected ?? this.#lastMatch,
      step,
    );
    if (!box) return;
    this.#lastMatch = box;
    const view = this.#chart.reveal(box);
    const visible =
      box.frame && (lengthOf(box) / lengthOf(view)) * this.#chart.widthPx >= MIN_FOUND_PX;
    this.#commit(
      { ...this.#selection(box), zoom: this.#zoomOf(visible ? view : widen(box, whole.span, 4)) },
      "find",
    );
  }

  /** @param {AbortSignal} signal */
  async #loadAll(signal) {
    this.#stale = true;
    this.#cancelSettling();
    this.#detailLoader.cancel();
    const whole = await this.#source.load(null, this.#chart.widthPx, signal);
    const { zoom } = this.#session.state;
    if (!zoom || covers(zoom, whole.span)) return [whole];
    return [whole, await this.#loadDetail(confine(zoom, whole.span), whole.span, signal)];
  }

  /**
   * @param {Span} view
   * @param {Span} bounds
   * @param {AbortSignal} signal
   */
  #loadDetail(view, bounds, signal) {
    const part = widen(view, bounds, MARGIN);
    return this.#source.load(
      part,
      Math.round((this.#chart.widthPx * lengthOf(part)) / lengthOf(view)),
      signal,
    );
  }

  /** Shows the loaded pictures as the state asks, then refines them if the view needs it. */
  #show() {
    const { state } = this.#session;
    const moving = this.#settleTimer !== 0;
    if (!moving && !state.zoom) this.#pictures.length = 1;
    this.#scenes = this.#pictures.map((picture) => picture.layOut());
    const [whole, detail = null] = this.#scenes;
    const isSelected = this.#resolveSelection();
    this.#chart.show(
      { whole, detail, searching: state.search !== "", isSelected },
      moving ? this.#chart.view : state.zoom,
    );
    if (this.#revealPending && this.#selected) this.#chart.reveal(this.#selected);
    this.#revealPending = false;
    if (!moving) this.#refine();
  }

  #refine() {
    const { view, bounds, zoomed } = this.#chart;
    const [whole, detail] = this.#pictures;
    const sharp =
      detail &&
      covers(detail.span, view) &&
      lengthOf(detail.span) <= lengthOf(view) * (1.1 + 2 * MARGIN);
    if (!zoomed || sharp) {
      this.#detailLoader.cancel();
      return;
    }
    this.#status.load(
      this.#detailLoader,
      view,
      (signal) => this.#loadDetail(view, bounds, signal),
      (picture) => {
        this.#pictures = [whole, picture];
        this.#show();
      },
    );
  }

  /**
   * Finds the selected box. Where the state's call or path is not in the picture, the method is
   * marked wherever it is.
   * @returns {(box: Box) => boolean}
   */
  #resolveSelection() {
    const { key, method, callNs } = this.#session.state;
    const { inTimeOrder } = this.#source;
    /** @type {(box: Box) => boolean} */
    const isExact = (box) =>
      box.key === key && (!inTimeOrder || callNs === null || box.leftNs === callNs);
    let found = null;
    for (const row of key ? this.#scenes.flatMap((scene) => scene.rows) : [])
      found = row.find(isExact) ?? found;
    const isOne = !inTimeOrder || callNs !== null;
    // A call stays selected after zooming out has merged it into a block.
    const kept = this.#selected && isExact(this.#selected) ? this.#selected : null;
    this.#selected = isOne ? (found ?? kept) : null;
    this.#session.pick(this.#selected?.describe() ?? null);
    if (found || kept) return isExact;
    return (box) => box.frame?.id === method || box.folded.some((frame) => frame.id === method);
  }

  #onPaint() {
    if (!this.#scenes.length) return;
    this.#controls.show(
      this.#scenes[0],
      this.#pictures.some((picture) => picture.deeper),
    );
    if (!performance.getEntriesByName("chart-painted").length) performance.mark("chart-painted");
  }

  #settleSoon() {
    clearTimeout(this.#settleTimer);
    this.#settleTimer = setTimeout(
      () => this.#commit({ zoom: this.#zoomOf(this.#chart.view) }, "zoom"),
      SETTLE_MS,
    );
  }

  #cancelSettling() {
    clearTimeout(this.#settleTimer);
    this.#settleTimer = 0;
  }

  /**
   * Changes the state, along with any movement that it has not heard of yet.
   * @param {Partial<State>} change
   * @param {string} [gesture]
   */
  #commit(change, gesture) {
    const moved = this.#settleTimer ? { zoom: this.#zoomOf(this.#chart.view) } : {};
    this.#cancelSettling();
    this.#session.update({ ...moved, ...change }, gesture);
  }

  /** @param {Span} span */
  #zoomOf(span) {
    const { bounds } = this.#chart;
    return covers(span, bounds) ? null : widen(span, bounds, 0);
  }

  /** @param {Span} span */
  #zoomTo(span) {
    this.#commit({ zoom: this.#zoomOf(span) });
  }

  /** @param {Box | null} box */
  #selection(box) {
    if (!box?.frame) return NO_SELECTION;
    return {
      method: box.frame.id,
      key: box.key,
      callNs: this.#source.inTimeOrder ? box.leftNs : null,
    };
  }

  /**
   * @param {Box | null} box
   * @param {boolean} onFoldMark
   */
  #onClick(box, onFoldMark) {
    if (this.#stale) return;
    this.#commit(this.#selection(box));
    if (box && (box.folded.length || onFoldMark)) this.#toggleFold(box);
  }

  /** @param {Box} box */
  #toggleFold(box) {
    if (!box.folded.length && !box.unfolded) return;
    this.#source.toggleFold?.(box);
    if (!this.#stale) this.#show();
  }

  /**
   * @param {Box} box
   * @param {MouseEvent} event
   */
  #onMenu(box, event) {
    const picked = box.describe();
    if (!picked || this.#stale) return;
    this.#commit(this.#selection(box));
    openMenu(frameMenu(this.#session, picked.frame, picked), event.clientX, event.clientY);
  }

  /** @param {'up' | 'down' | 'left' | 'right'} direction */
  #move(direction) {
    const from = this.#selected;
    const scene = this.#scenes.find((each) => from && each.rows[from.row]?.includes(from));
    const first = () =>
      this.#scenes
        .at(-1)
        ?.rows.flat()
        .find((box) => box.frame);
    const box = from && scene ? neighbour(scene, from, direction) : first();
    if (box?.frame)
      this.#commit(
        { ...this.#selection(box), zoom: this.#zoomOf(this.#chart.reveal(box)) },
        "move",
      );
  }
}
