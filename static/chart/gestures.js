// Turns wheel, drag and pinch into zooming and panning.

const DRAG_THRESHOLD_PX = 4;
const PX_PER_WHEEL_LINE = 16;
const WHEEL_PX_PER_DOUBLING = 100;
/** A mouse wheel sends far larger steps than a touchpad's pinch. */
const MAX_WHEEL_STEP_PX = 50;

/**
 * @typedef {object} GestureHandlers
 * @property {() => boolean} ownsWheel
 * @property {(factor: number, clientX: number) => void} zoom
 * @property {(dxPx: number, dyPx: number) => void} pan How far the view moves.
 * @property {(event: MouseEvent) => void} click Not called at the end of a drag.
 * @property {(event: PointerEvent | null) => void} hover
 */

/**
 * @param {HTMLElement} target
 * @param {GestureHandlers} handlers
 */
export function listenForGestures(target, handlers) {
  /** @type {Map<number, PointerEvent>} Where each pressed pointer was last acted on. */
  const pressed = new Map();
  let dragged = false;

  /** @param {WheelEvent} event */
  function onWheel(event) {
    if (!handlers.ownsWheel()) return;
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PX_PER_WHEEL_LINE;
    const [dxPx, dyPx] = [event.deltaX * scale, event.deltaY * scale];
    if (event.ctrlKey || event.metaKey) {
      const stepPx = Math.sign(dyPx) * Math.min(Math.abs(dyPx), MAX_WHEEL_STEP_PX);
      handlers.zoom(2 ** (-stepPx / WHEEL_PX_PER_DOUBLING), event.clientX);
    } else if (event.shiftKey || Math.abs(dxPx) > Math.abs(dyPx)) {
      handlers.pan(dxPx || dyPx, 0);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  function onMove(event) {
    const last = pressed.get(event.pointerId);
    if (!last) return handlers.hover(event);
    const [dxPx, dyPx] = [last.clientX - event.clientX, last.clientY - event.clientY];
    if (!dragged && Math.hypot(dxPx, dyPx) < DRAG_THRESHOLD_PX) return;
    dragged = true;
    target.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    handlers.hover(null);
    const other = [...pressed.values()].find((pointer) => pointer !== event);
    if (other) handlers.zoom(distance(event, other) / distance(last, other), other.clientX);
    else handlers.pan(dxPx, dyPx);
  }

  target.addEventListener("wheel", onWheel, { passive: false });
  target.addEventListener("pointermove", onMove);
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.ctrlKey) return;
    if (event.isPrimary) pressed.clear();
    dragged = false;
    pressed.set(event.pointerId, event);
  });
  target.addEventListener("pointerup", (event) => pressed.delete(event.pointerId));
  target.addEventListener("pointerleave", (event) => {
    pressed.delete(event.pointerId);
    handlers.hover(null);
  });
  target.addEventListener("click", (event) => {
    if (!dragged) handlers.click(event);
  });
}

/**
 * @param {PointerEvent} a
 * @param {PointerEvent} b
 */
function distance(a, b) {
  return Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));
}
