// One series: its chart, its steps and budgets, and the build that is chosen on it.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { comparisonUrl, requestSeries } from "../api/trends.js";
import { formatDay } from "../logic/format.js";
import { benchmarkName, describeSuspects } from "../logic/trends.js";
import { clamp } from "../logic/viewport.js";
import { element, fill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { choose, chosen, linkTo, paramsNamed, shownParams } from "./address.js";
import { budgetsPanel } from "./budgets.js";
import { buildPanel } from "./build-panel.js";
import { CauseWatch } from "./cause-watch.js";
import { TrendChart } from "./chart.js";
import { failureCard, noMatchCard } from "./notices.js";
import { causeLine, changeBadge, levels, triageLine } from "./parts.js";
import { askToTriage } from "./triage.js";

/** @import { Series, Step } from "../api/trend-types.js" */
/** @import { Filters } from "./filters.js" */

const TO_LIST = { series: null, build: null, base: null, method: null };

/** @param {Series | null} series */
function trail(series) {
  const others = { ...TO_LIST, benchmark: series?.benchmark ?? null, metric: null, q: null };
  return element(
    "nav",
    { class: "row trail", "aria-label": "Breadcrumbs" },
    element("a", linkTo(TO_LIST), "All series"),
    series?.benchmark && [
      icon("chevron"),
      element(
        "a",
        { class: "clipped", title: `Every metric of ${series.benchmark}`, ...linkTo(others) },
        benchmarkName(series),
      ),
    ],
  );
}

/**
 * @param {Series} series
 * @param {Step} step
 * @param {() => void} onChanged
 */
function stepItem({ id, title, builds, unit }, step, onChanged) {
  const suspects = describeSuspects(builds[step.first_suspect].build, builds[step.last_suspect].build);
  const { recorded_at } = builds[step.index];
  const triage = () => askToTriage([step], `${title}, ${step.change} ${suspects}`, onChanged);
  const comparison = step.compare
    ? element("a", { class: "button", href: comparisonUrl(step.compare) }, "Compare before and after")
    : element("span", { class: "muted" }, "Comparing needs stored traces on both sides.");
  return element(
    "li",
    { class: "details" },
    element(
      "p",
      { class: "line" },
      changeBadge(step),
      element("a", linkTo({ build: step.build, base: null }), suspects),
      recorded_at && element("span", { class: "muted" }, formatDay(recorded_at)),
    ),
    element("p", {}, levels(step, unit)),
    causeLine(step, id),
    triageLine(step),
    element(
      "div",
      { class: "line" },
      comparison,
      page.canWrite &&
        step.id &&
        element("button", { "data-focus": step.id, onclick: triage }, "Mark…"),
    ),
  );
}

/**
 * @param {Series} series
 * @param {() => void} onChanged
 */
function stepsPanel(series, onChanged) {
  const items = series.steps.map((step) => stepItem(series, step, onChanged)).reverse();
  const none = series.only_for_budgets
    ? "The numbers of a benchmark's traces are held to budgets, and not searched for steps."
    : "No step was found in these builds.";
  return items.length ? element("ul", {}, items) : element("p", { class: "muted" }, none);
}

/** @param {Series} series Of a method. */
function methodNotice({ has_earlier_builds, builds: [{ recorded_at }] }) {
  const earlier = { until: recorded_at, build: null, base: null };
  return [
    element("span", {}, "These times are from the builds' traces, where a profiler inflates them."),
    has_earlier_builds &&
      !chosen("since") &&
      element("a", linkTo(earlier), "Measure earlier builds"),
    element("a", linkTo({ method: null }), "Back to the metric"),
  ];
}

export class SeriesView {
  element = element("div", { class: "sections" });
  #loader = new Loader();
  #build = element("section", { class: "card details", "aria-label": "Chosen build" });
  #steps = element("section", { class: "card series-steps", "aria-label": "Steps" });
  #budgets = element("section", { class: "card details budgets", "aria-label": "Budgets" });
  #causes = new CauseWatch(() => this.reload());
  #chart = new TrendChart({
    heightPx: () => clamp(Math.min(innerHeight - 380, innerWidth * 0.75), 280, 440),
    onPick: (series, index, isSecond) => this.#pick(series, index, isSecond),
    stepLink: (_, { compare, build }) =>
      compare
        ? { href: comparisonUrl(compare), title: "Compare the builds before and after this step" }
        : linkTo({ build, base: null }),
    onOutdated: () => this.reload(),
    onFailure: (error) => this.#fail(error),
  });
  #notice = element("p", { class: "notice row" });
  #content = [
    element("div", { class: "card chart-card" }, this.#chart.element),
    this.#notice,
    element("div", { class: "panels" }, this.#build, this.#steps, this.#budgets),
  ];
  #filters;
  #onDeleted;
  /** @type {string | null} */
  #id = null;
  /** @type {Series | null} */
  series = null;

  /**
   * @param {Filters} filters
   * @param {() => void} onDeleted
   */
  constructor(filters, onDeleted) {
    this.#filters = filters;
    this.#onDeleted = onDeleted;
  }

  /** Brings it into step with the URL. */
  update() {
    if (chosen("series") !== this.#id) this.#showInstead(null);
    this.#id = chosen("series");
    const params = shownParams();
    this.#loader.load(
      params,
      (signal) => {
        this.element.ariaBusy = "true";
        this.#causes.stop();
        return requestSeries(params, signal);
      },
      ([series]) => {
        this.element.ariaBusy = "false";
        if (!series) return this.#showInstead(noMatchCard());
        if (!this.series) fill(this.element, this.#content);
        this.series = series;
        this.#chart.show([series], [...params, ...paramsNamed("theme")]);
        this.#causes.start(series.steps, async (signal) =>
          (await requestSeries(params, signal)).flatMap(({ steps }) => steps),
        );
        this.#showChoices();
      },
      (error) => this.#fail(error),
    );
    this.#showChoices();
  }

  /** The next update asks the server again. */
  forget() {
    this.#loader.cancel();
    this.#causes.stop();
  }

  reload() {
    this.forget();
    this.update();
  }

  /** @param {unknown} error */
  #fail(error) {
    this.element.ariaBusy = "false";
    this.#showInstead(failureCard(error, () => this.reload()));
  }

  /** @param {HTMLElement | null} card */
  #showInstead(card) {
    this.series = null;
    this.#chart.clear();
    fill(this.element, card);
    this.#showChoices();
  }

  /**
   * The positions of the builds that the URL names. Without a choice, it is the newest.
   * @param {Series} series
   */
  #positions({ builds }) {
    const [selected, base] = ["build", "base"].map((name) => {
      const wanted = chosen(name);
      return builds.findIndex(({ build }) => build === wanted);
    });
    return { selected: selected < 0 ? builds.length - 1 : selected, base };
  }

  /**
   * @param {Series} series
   * @param {number} index
   * @param {boolean} isSecond
   */
  #pick(series, index, isSecond) {
    const { build } = series.builds[index];
    const first = series.builds[this.#positions(series).selected].build;
    choose(isSecond && !chosen("base") ? { base: first, build } : { build });
  }

  #showChoices() {
    const { series } = this;
    this.#filters.showTrail(trail(series));
    if (!series) return;
    if (this.element.isConnected) document.title = `${series.title} · Trends · artflame`;
    const positions = this.#positions(series);
    this.#chart.mark(positions);
    this.#notice.hidden = !chosen("method");
    fill(this.#notice, methodNotice(series));
    fill(this.#build, buildPanel(series, positions, this.#onDeleted));
    const steps = stepsPanel(series, () => this.reload());
    fill(this.#steps, element("h2", {}, "Steps"), steps);
    fill(this.#budgets, !chosen("method") && budgetsPanel(series, () => this.reload()));
  }
}
