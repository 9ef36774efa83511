// The server's SVG chart of series, with a tooltip, marks, links and keys laid over it.

import { Loader } from "../api/loader.js";
import { requestText } from "../api/trends.js";
import { Plot } from "../logic/trends.js";
import { clamp } from "../logic/viewport.js";
import { element, fill, placeNear } from "../ui/dom.js";
import { buildDetails } from "./build-details.js";

/** @import { Series, Step } from "../api/trend-types.js" */
/** @import { Params } from "../api/types.js" */
/** @import { Attributes } from "../ui/dom.js" */

/**
 * @typedef {object} ChartOptions
 * @property {(seriesCount: number) => number} heightPx Of each series' chart.
 * @property {(series: Series, index: number, isSecond: boolean) => void} onPick After a click or
 *   Enter on a build. `isSecond` says that Shift was held.
 * @property {(series: Series, step: Step) => Attributes} stepLink Those of the link over its label.
 * @property {() => void} onOutdated A build came or went since the series were loaded.
 * @property {(error: unknown) => void} onFailure
 */

const RESIZE_PAUSE_MS = 120;
const TOOLTIP_GAP_PX = 14;
const PAGE_BUILDS = 10;

/**
 * @param {HTMLElement} node
 * @param {Record<string, number>} sidesPx
 */
function placed(node, sidesPx) {
  for (const [name, px] of Object.entries(sidesPx)) node.style.setProperty(name, `${px}px`);
  return node;
}

export class TrendChart {
  #options;
  #loader = new Loader();
  #host = element("div", { "aria-hidden": true });
  /** The picture's rules, such as those for `text` and `.page`, apply to nothing outside this. */
  #picture = this.#host.attachShadow({ mode: "open" });
  #controls = element("div");
  #marks = element("div", { class: "marks" });
  #cursor = element("div", { class: "marks" });
  #tooltip = element("div", { class: "tooltip details", role: "tooltip", hidden: true });
  /** @type {{ series: Series[], params: Params, version: number } | null} */
  #wanted = null;
  /** @type {{ series: Series, plot: Plot }[]} */
  #drawn = [];
  /** @type {Record<string, number>} */
  #marked = {};
  #wasOutdated = false;
  #resizeTimer = 0;

  /** @param {ChartOptions} options */
  constructor(options) {
    this.#options = options;
    const layers = [this.#host, this.#marks, this.#cursor, this.#controls, this.#tooltip];
    this.element = element("div", { class: "trend-chart" }, layers);
    const onResize = () => {
      clearTimeout(this.#resizeTimer);
      this.#resizeTimer = setTimeout(() => this.#load(), RESIZE_PAUSE_MS);
    };
    new ResizeObserver(onResize).observe(this.element);
    addEventListener("resize", onResize);
  }

  /**
   * The element must be on the page, since the picture is asked for at its width.
   * @param {Series[]} series
   * @param {Params} params Those with which the series were loaded, and the picture's own.
   */
  show(series, params) {
    this.#wanted = { series, params, version: (this.#wanted?.version ?? 0) + 1 };
    this.#load();
  }

  /** Empties the chart, so that the next series does not appear under this one's picture. */
  clear() {
    this.#loader.cancel();
    this.#wanted = null;
    this.#drawn = [];
    this.#picture.replaceChildren();
    for (const layer of [this.#controls, this.#marks]) fill(layer);
    this.#hideTooltip();
  }

  /** @param {Record<string, number>} builds Positions in the first series by class; -1 for none. */
  mark(builds) {
    this.#marked = builds;
    const [first] = this.#drawn;
    const marks = Object.entries(builds).filter(([, index]) => first?.series.builds[index]);
    fill(this.#marks, ...marks.map(([name, index]) => markAt(first, index, name)));
  }

  #load() {
    const widthPx = Math.floor(this.element.clientWidth);
    if (!this.#wanted || !widthPx) return;
    const { series, params, version } = this.#wanted;
    const heightPx = Math.floor(this.#options.heightPx(series.length));
    this.element.style.minHeight = `${heightPx}px`;
    /** @type {Params} */
    const sized = [...params, ["width", widthPx], ["height", heightPx]];
    this.#loader.load(
      [version, sized],
      (signal) => requestText(sized, "svg", signal),
      (text) => this.#draw(text, series),
      this.#options.onFailure,
    );
  }

  /**
   * @param {string} text
   * @param {Series[]} series
   */
  #draw(text, series) {
    // The page's security policy forbids a style element, but allows a sheet that a script makes.
    const [style, rules] = /<style>(.*?)<\/style>/s.exec(text) ?? ["", ""];
    const svg = new DOMParser().parseFromString(text.replace(style, ""), "image/svg+xml");
    const groups = /** @type {SVGGElement[]} */ ([...svg.querySelectorAll("g.series")]);
    const plots = groups.map((group) => new Plot(group.dataset));
    const fits = plots.every((plot, i) => plot.count === series[i]?.builds.length);
    // A series that keeps changing is shown without its controls, rather than loaded for ever.
    const asksAgain = !fits && !this.#wasOutdated;
    this.#wasOutdated = !fits;
    if (asksAgain) return this.#options.onOutdated();

    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`${rules} svg{display:block} .page{display:none}`);
    this.#picture.adoptedStyleSheets = [sheet];
    this.#picture.replaceChildren(svg.documentElement);
    this.#drawn = fits ? plots.map((plot, i) => ({ series: series[i], plot })) : [];
    this.#hideTooltip();
    fill(
      this.#controls,
      ...this.#drawn.map((drawn, i) => [
        this.#surface(drawn),
        ...this.#stepLinks(drawn.series, groups[i]),
      ]),
    );
    this.mark(this.#marked);
  }

  /**
   * @param {Series} series
   * @param {SVGGElement} group
   */
  #stepLinks(series, group) {
    const labels = /** @type {SVGTextElement[]} */ ([...group.querySelectorAll(".step text")]);
    return labels.reverse().flatMap((label) => {
      const step = series.steps[Number(label.parentElement?.dataset.step)];
      if (!step) return [];
      const { x, y, width, height } = label.getBBox();
      const link = element("a", {
        class: "step-link",
        "aria-label": `Step of ${step.change} at build ${step.build}`,
        ...this.#options.stepLink(series, step),
      });
      return placed(link, { left: x - 4, top: y - 3, width: width + 8, height: height + 6 });
    });
  }

  /**
   * What takes the pointer and the keys over one series. To a screen reader it is a slider.
   * @param {{ series: Series, plot: Plot }} drawn
   */
  #surface(drawn) {
    const { series, plot } = drawn;
    const last = plot.count - 1;
    let index = last;
    /** @param {number} next */
    const moveTo = (next) => {
      index = clamp(next, 0, last);
      this.#showTooltip(drawn, index);
      surface.ariaValueNow = String(index);
      surface.ariaValueText = this.#tooltip.innerText;
    };
    /** @param {MouseEvent} event */
    const follow = ({ clientX }) =>
      moveTo(plot.buildAt(clientX - this.element.getBoundingClientRect().left));

    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      const next = {
        ArrowLeft: index - 1,
        ArrowRight: index + 1,
        PageUp: index - PAGE_BUILDS,
        PageDown: index + PAGE_BUILDS,
        Home: 0,
        End: last,
      }[event.key];
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (next !== undefined) moveTo(next);
      else if (event.key === "Enter") this.#options.onPick(series, index, event.shiftKey);
      else if (event.key === "Escape") this.#hideTooltip();
      else return;
      event.preventDefault();
    };

    /** @type {HTMLElement} */
    const surface = element("div", {
      class: "surface",
      role: "slider",
      tabindex: 0,
      "data-focus": `chart ${series.id}`,
      "aria-label": `Builds of ${series.title}`,
      "aria-valuemin": 0,
      "aria-valuemax": last,
      "aria-valuenow": last,
      onkeydown,
      onfocus: () => {
        const { selected = -1 } = this.#marked;
        if (surface.matches(":focus-visible")) moveTo(selected < 0 ? index : selected);
      },
      onblur: () => this.#hideTooltip(),
      onpointermove: follow,
      onpointerleave: () => this.#hideTooltip(),
      onclick: (/** @type {MouseEvent} */ event) => {
        follow(event);
        // No finger hovers, so nothing would take the tooltip away again.
        if (!surface.matches(":hover") || matchMedia("(hover: none)").matches) this.#hideTooltip();
        this.#options.onPick(series, index, event.shiftKey);
      },
    });
    const { leftPx, topPx, rightPx, bottomPx } = plot;
    return placed(surface, {
      left: leftPx,
      top: topPx,
      width: rightPx - leftPx,
      height: bottomPx - topPx,
    });
  }

  /**
   * @param {{ series: Series, plot: Plot }} drawn
   * @param {number} index
   */
  #showTooltip(drawn, index) {
    const { series, plot } = drawn;
    const { left, top } = this.element.getBoundingClientRect();
    fill(this.#cursor, markAt(drawn, index, "hovered"));
    fill(this.#tooltip, buildDetails(series, index));
    this.#tooltip.hidden = false;
    const yPx = top + plot.yPx(series.builds[index].median);
    placeNear(this.#tooltip, left + plot.xPx(index), yPx, TOOLTIP_GAP_PX);
  }

  #hideTooltip() {
    this.#tooltip.hidden = true;
    fill(this.#cursor);
  }
}

/**
 * A rule through a build, and a ring around its median.
 * @param {{ series: Series, plot: Plot }} drawn
 * @param {number} index
 * @param {string} className
 */
function markAt({ series, plot }, index, className) {
  return placed(element("div", { class: `mark ${className}` }), {
    left: plot.xPx(index),
    top: plot.topPx,
    height: plot.bottomPx - plot.topPx,
    "--median": plot.yPx(series.builds[index].median) - plot.topPx,
  });
}
