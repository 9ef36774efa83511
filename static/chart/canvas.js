// Sizes canvases for the screen's pixel ratio, and reads the style sheet's colours for them.

import { CATEGORIES } from "../logic/categories.js";
import { STANDING_LABELS } from "../logic/coverage.js";
import { element } from "../ui/dom.js";

export const FONT = '12px system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';

const COLOURS = /** @type {const} */ ([
  "page",
  "panel",
  "line",
  "text",
  "muted",
  "accent",
  "hatch",
  "slower",
  "faster",
  "maybe-slower",
  "maybe-faster",
  "same",
  "state-running",
  "state-runnable",
  "state-sleeping",
  "state-io",
]);
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/**
 * @typedef {Record<typeof COLOURS[number], string> & {
 *   categories: Record<string, string>,
 *   blockedHatch: CanvasPattern | string,
 *   assumedHatch: CanvasPattern | string,
 * }} Palette
 */

/** @type {{ look: string, palette: Palette } | null} */
let cached = null;

/** @returns {Palette} */
export function palette() {
  const look = [
    darkScheme.matches,
    document.documentElement.dataset.theme,
    devicePixelRatio,
  ].join();
  if (cached?.look !== look) cached = { look, palette: readPalette() };
  return cached.palette;
}

/**
 * @param {Palette} colours
 * @param {string} category One that the style sheet lacks gets the colour of "other".
 */
export function categoryColour({ categories }, category) {
  return categories[category] ?? categories.other;
}

function readPalette() {
  // The browser resolves light-dark() only in a property that an element really uses.
  const probe = document.body.appendChild(element("span", { hidden: true }));
  /** @param {string} name */
  const read = (name) => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const colours = Object.fromEntries(COLOURS.map((name) => [name, read(name)]));
  const categories = Object.fromEntries(
    [...CATEGORIES, ...Object.keys(STANDING_LABELS)].map((name) => [
      name,
      read(`category-${name}`),
    ]),
  );
  probe.remove();
  const hatches = {
    blockedHatch: stripes(colours.hatch, 6, 1.5, -1),
    assumedHatch: stripes(colours.page, 8, 2, 1),
  };
  return /** @type {Palette} */ ({ ...colours, categories, ...hatches });
}

/**
 * @param {string} colour
 * @param {number} pitchPx
 * @param {number} thicknessPx
 * @param {1 | -1} slope
 */
function stripes(colour, pitchPx, thicknessPx, slope) {
  const size = Math.round(pitchPx * devicePixelRatio);
  const tile = element("canvas", { width: size, height: size });
  const context = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  context.strokeStyle = colour;
  context.lineWidth = thicknessPx * devicePixelRatio;
  for (let y = -size; y <= 2 * size; y += size) {
    context.moveTo(-size, y - slope * size);
    context.lineTo(2 * size, y + 2 * slope * size);
  }
  context.stroke();
  const pattern = context.createPattern(tile, "repeat");
  pattern?.setTransform(new DOMMatrix().scale(1 / devicePixelRatio));
  return pattern ?? colour;
}

/**
 * Sizes and clears a canvas, for drawing in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} widthPx
 * @param {number} heightPx
 */
export function prepare(canvas, widthPx, heightPx) {
  const [width, height] = [widthPx, heightPx].map((px) => Math.floor(px * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height || !canvas.style.width) {
    Object.assign(canvas, { width, height });
    canvas.style.width = `${width / devicePixelRatio}px`;
    canvas.style.height = `${height / devicePixelRatio}px`;
  }
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, widthPx, heightPx);
  context.font = FONT;
  return context;
}

/**
 * Calls `repaint` when the element's size, the colour scheme or the pixel ratio changes.
 * @param {Element} target
 * @param {() => void} repaint
 */
export function onAppearanceChange(target, repaint) {
  new ResizeObserver(repaint).observe(target);
  darkScheme.addEventListener("change", repaint);
  const listenForPixelRatio = () =>
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onRatio, {
      once: true,
    });
  function onRatio() {
    repaint();
    listenForPixelRatio();
  }
  listenForPixelRatio();
}
