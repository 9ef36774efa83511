// The colours of a chart's boxes, gathered in an image with one line of pixels for each row.
// A long trace has tens of thousands of boxes in view, most of them a pixel wide. Drawing this
// image costs the same however many there are, whereas a rectangle for each would drop frames.

import { element } from "../ui/dom.js";

const scratch = element("canvas");
/** @type {Map<string, number>} */
const packedColours = new Map();

/** @param {string} colour A computed one: "rgb(R, G, B)". */
function pack(colour) {
  let packed = packedColours.get(colour);
  if (packed === undefined) {
    const [red, green, blue] = (colour.match(/[\d.]+/g) ?? []).map(Number);
    packedColours.set(colour, (packed = red | (green << 8) | (blue << 16)));
  }
  return packed;
}

export class Fills {
  #image;
  #pixels;
  #ratio = devicePixelRatio;

  /**
   * @param {number} widthPx
   * @param {number} lineCount
   */
  constructor(widthPx, lineCount) {
    this.#image = new ImageData(Math.ceil(widthPx * this.#ratio), lineCount);
    this.#pixels = new Uint32Array(this.#image.data.buffer);
  }

  /**
   * Whatever lies past either end of the line is left out.
   * @param {number} line
   * @param {number} xPx
   * @param {number} widthPx
   * @param {string} colour
   * @param {number} opacity
   */
  add(line, xPx, widthPx, colour, opacity) {
    const { width } = this.#image;
    const pixel = pack(colour) | ((255 * opacity) << 24);
    const start = line * width + Math.max(0, Math.round(xPx * this.#ratio));
    const end = line * width + Math.min(width, Math.round((xPx + widthPx) * this.#ratio));
    for (let at = start; at < end; at++) this.#pixels[at] = pixel;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {(line: number) => number} topOf
   * @param {number} gapPx Left clear below each line.
   */
  draw(context, topOf, gapPx) {
    const { width, height } = this.#image;
    if (scratch.width < width || scratch.height < height) Object.assign(scratch, { width, height });
    scratch.getContext("2d")?.putImageData(this.#image, 0, 0);
    context.imageSmoothingEnabled = false;
    for (let line = 0; line < height; line++) {
      const heightPx = topOf(line + 1) - topOf(line) - gapPx;
      context.drawImage(scratch, 0, line, width, 1, 0, topOf(line), width / this.#ratio, heightPx);
    }
  }
}
