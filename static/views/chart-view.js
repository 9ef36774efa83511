// A chart in a tab or on the comparison page. It keeps the chart and the session's state in step.

import { Chart } from "../chart/chart.js";
import { ChartSelection } from "../logic/chart-selection.js";
import { DIRECTIONS } from "../logic/scene.js";
import { confine, covers, lengthOf, reveal, widen } from "../logic/viewport.js";
import { element } from "../ui/dom.js";
import { ChartControls } from "./chart-controls.js";
import { ChartPictures, WINDOW_ROWS } from "./chart-pictures.js";
import { Describer } from "./describer.js";
import { Status } from "./status.js";
import { Tooltip } from "./tooltip.js";

/** @import { Box, Direction, Picked, Scene } from "../logic/scene.js" */
/** @import { State } from "../logic/state.js" */
/** @import { Span } from "../logic/viewport.js" */
/** @import { Source } from "./chart-pictures.js" */
/** @import { ViewSession } from "./session.js" */

/** How long after a movement the finer picture is asked for and the URL is written. */
const COMMIT_DELAY_MS = 120;
/** A search result narrower than this is zoomed to, with this many of its widths on each side. */
const MIN_FOUND_PX = 4;
const FOUND_MARGIN = 4;

/** @param {Pick<State, "method" | "key">} selection */
function selectionText({ method, key }) {
  return `${key} ${method}`;
}

export class ChartView {
  #session;
  #source;
  #chart;
  #status;
  #pictures;
  #selection;
  #controls;
  #tooltip;
  #describer;
  /** @type {Scene | null} */
  #whole = null;
  #commitTimer = 0;
  /** The selection that the user has been shown. */
  #revealed = "";

  /**
   * @param {ViewSession} session
   * @param {Source} source
   */
  constructor(session, source) {
    this.#session = session;
    this.#source = source;
    this.#status = new Status(session);
    this.#pictures = new ChartPictures(source, this.#status, (isNew) => this.#onLoad(isNew));
    this.#selection = new ChartSelection(source.inTimeOrder);
    this.#tooltip = new Tooltip(source);
    this.#describer = new Describer(source, (picked) => session.pick?.(picked));
    this.#chart = new Chart({
      label: source.label,
      ruler: source.inTimeOrder,
      ownsWheel: () => !document.body.classList.contains("inactive"),
      onMove: () => this.#scheduleCommit(),
      onResize: () => this.element.isConnected && this.#load(),
      onPaint: () => this.#onPaint(),
      onHover: (box, pointer) => this.#tooltip.show(box, pointer),
      onClick: (box, onFoldMark) => this.#onClick(box, onFoldMark),
      onDoubleClick: (box) => this.#zoomTo(box),
      onMenu: (box, event) => this.#onMenu(box, event),
    });
    this.#controls = new ChartControls(session, this.#chart, source.inTimeOrder);
    const parts = [this.#chart, this.#controls, this.#status, this.#tooltip];
    /** @type {HTMLElement} */
    this.element = element(
      "div",
      { class: "chart-view" },
      parts.map((part) => part.element),
    );
  }

  update() {
    this.#load();
    if (this.#pictures.current) this.#show();
  }

  leave() {
    this.#revealed = "";
    this.#cancelCommit();
    this.#pictures.cancel();
    this.#describer.describe(null);
  }

  /** @param {KeyboardEvent} event */
  onKey({ key, target }) {
    if (!this.#pictures.current) return false;
    const chart = this.#chart;
    if (key.toLowerCase() === "f") this.#zoomTo(this.#selection.foremost());
    else if (key === "0") this.#zoomTo(chart.bounds);
    else if (key === "Enter" && target === chart.element) this.#toggleFold(this.#selection.box);
    else if (key in DIRECTIONS) this.#step(DIRECTIONS[key]);
    else return chart.moveByKey(key);
    return true;
  }

  /** @param {1 | -1} step */
  findNext(step) {
    const { findMatch } = this.#source;
    if (findMatch) {
      findMatch(step, ({ method, key, depth, span }) => {
        const topRow = depth - (depth % WINDOW_ROWS);
        this.#commit({ method, key, callNs: null, topRow, zoom: this.#zoomToFound(span) }, "find");
      });
      return;
    }
    const box = this.#pictures.current && this.#selection.nextMatch(step);
    if (!box) return;
    this.#chart.reveal(box);
    this.#select(box, { zoom: this.#zoomToFound(box, !box.frame) }, "find");
  }

  /**
   * @param {Span} span
   * @param {boolean} isBlock Whether the match is somewhere inside it.
   */
  #zoomToFound(span, isBlock = false) {
    const { bounds, widthPx } = this.#chart;
    const view = reveal(this.#chart.view, bounds, span);
    const isVisible = !isBlock && (lengthOf(span) / lengthOf(view)) * widthPx >= MIN_FOUND_PX;
    return this.#zoomOf(isVisible ? view : widen(span, bounds, FOUND_MARGIN));
  }

  #load() {
    this.#pictures.update(this.#chart.widthPx, this.#session.state.zoom);
    if (!this.#pictures.current) this.#cancelCommit();
  }

  /** @param {boolean} isNew */
  #onLoad(isNew) {
    if (isNew) this.#selection = new ChartSelection(this.#source.inTimeOrder);
    this.#show();
    if (isNew && !this.#whole?.rows.some((row) => row.length)) this.#status.empty();
  }

  /** Shows the loaded pictures as the state asks, then refines them if the view needs it. */
  #show() {
    const { state } = this.#session;
    const moving = this.#commitTimer !== 0;
    if (!moving && !state.zoom) this.#pictures.dropDetail();
    const { coverage } = this.#session;
    const scenes = this.#pictures.list.map(({ layOut }) => coverage?.colour(layOut()) ?? layOut());
    const [whole, detail = null] = scenes;
    this.#whole = whole;
    this.#selection.update(scenes, state);
    this.#describer.describe(this.#selection.box);
    const content = {
      whole,
      detail,
      searching: state.search !== "",
      isSelected: this.#selection.isMarked,
    };
    this.#chart.show(content, moving ? this.#chart.view : state.zoom);
    const selectedElsewhere = selectionText(state) !== this.#revealed && this.#selection.foremost();
    if (selectedElsewhere) this.#chart.reveal(selectedElsewhere);
    this.#revealed = selectionText(state);
    if (!moving) this.#pictures.refine(this.#chart.view);
  }

  #onPaint() {
    if (!this.#whole) return;
    this.#controls.show(this.#whole, this.#pictures.list);
    // The benchmark reads this mark.
    if (!performance.getEntriesByName("chart-painted").length) performance.mark("chart-painted");
  }

  #scheduleCommit() {
    clearTimeout(this.#commitTimer);
    this.#commitTimer = setTimeout(() => this.#commit({}, "zoom"), COMMIT_DELAY_MS);
  }

  #cancelCommit() {
    clearTimeout(this.#commitTimer);
    this.#commitTimer = 0;
  }

  /**
   * Changes the state, and adds any zoom or pan that is not in it yet.
   * @param {Partial<State>} change
   * @param {string} [gesture]
   */
  #commit(change, gesture) {
    const moved = this.#commitTimer !== 0 && { zoom: this.#zoomOf(this.#chart.view) };
    const { state } = this.#session;
    this.#cancelCommit();
    this.#session.update({ ...moved, ...change }, gesture);
    // If the change only undoes that movement, the state stays the same and nobody is notified.
    if (moved && this.#session.state === state) this.update();
  }

  /** @param {Span} span */
  #zoomOf(span) {
    const { bounds } = this.#chart;
    return covers(span, bounds) ? null : widen(confine(span, bounds), bounds, 0);
  }

  /** @param {Span | null} span */
  #zoomTo(span) {
    if (span) this.#commit({ zoom: this.#zoomOf(span) });
  }

  /**
   * @param {Box | null} box
   * @param {Partial<State>} [change]
   * @param {string} [gesture]
   */
  #select(box, change, gesture) {
    const selection = this.#selection.stateFor(box);
    this.#revealed = selectionText(selection);
    this.#commit({ ...selection, ...change }, gesture);
  }

  /** @param {Direction} direction */
  #step(direction) {
    const box = this.#selection.step(direction);
    if (box) this.#select(box, { zoom: this.#zoomOf(this.#chart.reveal(box)) }, "move");
  }

  /**
   * @param {Box | null} box
   * @param {boolean} onFoldMark
   */
  #onClick(box, onFoldMark) {
    if (!this.#pictures.current) return;
    if (box?.folded.length || (onFoldMark && box?.unfolded)) this.#toggleFold(box);
    else this.#select(box);
  }

  /** @param {Box | null} box */
  #toggleFold(box) {
    if (!box?.folded.length && !box?.unfolded) return;
    const others = this.#session.state.unfoldedKeys.filter((key) => key !== box.key);
    this.#select(box, { unfoldedKeys: box.unfolded ? others : [...others, box.key] });
  }

  /**
   * @param {Box} box
   * @param {MouseEvent} event
   */
  #onMenu(box, event) {
    const picked = box.describe();
    if (!picked || !this.#pictures.current) return;
    this.#select(box);
    this.#source.openMenu?.(picked, event);
  }
}
