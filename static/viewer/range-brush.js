// Selects a time range by dragging across the tracks, and shows it there.

import { formatDuration } from "../logic/format.js";
import { hasRange, selectedRange } from "../logic/selection.js";
import { clamp, lengthOf } from "../logic/viewport.js";
import { element } from "../ui/dom.js";

/** @import { Span } from "../logic/viewport.js" */
/** @import { Session } from "../views/session.js" */

const DRAG_THRESHOLD_PX = 4;

export class RangeBrush {
  #session;
  #length = element("span", { class: "range-length" });
  #edges = [element("div", { class: "range-edge" }), element("div", { class: "range-edge" })];
  #range = element("div", { class: "range" }, this.#edges, this.#length);
  /** Marks the part that the timeline is zoomed to. */
  #zoom = element("div", { class: "range-zoom" });
  element = element("div", { class: "brush" }, this.#range, this.#zoom);
  /** @type {{ startPx: number, anchorNs: number, span: Span | null } | null} */
  #drag = null;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.subscribe(() => this.#showState());
  }

  /** @param {HTMLElement} surface Holds the lanes and this brush. */
  attach(surface) {
    surface.addEventListener("pointerdown", (event) => this.#onDown(event));
    surface.addEventListener("pointermove", (event) => this.#onMove(event, surface));
    surface.addEventListener("pointerup", () => this.#finish(this.#drag?.span));
    surface.addEventListener("pointercancel", () => this.#finish(null));
  }

  /** @param {number} clientX */
  #timeAt(clientX) {
    const { left, width } = this.element.getBoundingClientRect();
    const durationNs = this.#session.trace.duration_ns;
    // Digits finer than a pixel would only be noise in the link.
    const stepNs = 10 ** Math.max(0, Math.floor(Math.log10(durationNs / width)));
    return clamp(
      Math.round((((clientX - left) / width) * durationNs) / stepNs) * stepNs,
      0,
      durationNs,
    );
  }

  /** @param {PointerEvent} event */
  #onDown({ button, clientX, target }) {
    if (button !== 0 || !(target instanceof Element) || !target.closest(".lane, .range-edge"))
      return;
    const { leftNs, rightNs } = selectedRange(this.#session.trace, this.#session.state);
    const oppositeNs = [rightNs, leftNs][this.#edges.findIndex((edge) => edge === target)];
    this.#drag = { startPx: clientX, anchorNs: oppositeNs ?? this.#timeAt(clientX), span: null };
  }

  /**
   * @param {PointerEvent} event
   * @param {HTMLElement} surface
   */
  #onMove({ clientX, pointerId, buttons }, surface) {
    const drag = this.#drag;
    if (drag && !buttons) return this.#finish(null);
    if (!drag || (!drag.span && Math.abs(clientX - drag.startPx) < DRAG_THRESHOLD_PX)) return;
    // Capturing the pointer also stops the click at the end of a drag from selecting a thread.
    surface.setPointerCapture(pointerId);
    const ns = this.#timeAt(clientX);
    drag.span = { leftNs: Math.min(ns, drag.anchorNs), rightNs: Math.max(ns, drag.anchorNs) };
    this.#showRange(drag.span);
  }

  /** @param {Span | null | undefined} span */
  #finish(span) {
    this.#drag = null;
    if (span && lengthOf(span) > 0)
      this.#session.update({ fromNs: span.leftNs, toNs: span.rightNs });
    this.#showState();
  }

  #showState() {
    const { trace, state } = this.#session;
    this.#showRange(hasRange(state) ? selectedRange(trace, state) : null);
    this.#place(this.#zoom, state.tab === "timeline" ? state.zoom : null);
  }

  /** @param {Span | null} span */
  #showRange(span) {
    this.#place(this.#range, span);
    this.#length.textContent = span && this.#drag ? formatDuration(lengthOf(span)) : "";
  }

  /**
   * @param {HTMLElement} marker
   * @param {Span | null} span
   */
  #place(marker, span) {
    marker.hidden = !span;
    if (!span) return;
    const durationNs = this.#session.trace.duration_ns;
    marker.style.left = `${(100 * span.leftNs) / durationNs}%`;
    marker.style.width = `${(100 * lengthOf(span)) / durationNs}%`;
  }
}
