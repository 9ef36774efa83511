// The open steps, or all of them, grouped by the build at which they began.

import { page } from "../api/page.js";
import { comparisonUrl, requestSeries, requestSummary } from "../api/trends.js";
import { counted, formatAge, formatCount, formatDateTime } from "../logic/format.js";
import { benchmarkName, describeSuspects, groupByBuild, placeOf } from "../logic/trends.js";
import { element, fill, linkButton } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { attempt } from "../ui/toast.js";
import { segmented } from "../ui/widgets.js";
import { choose, chosen, linkTo, paramsNamed } from "./address.js";
import { causeLine, changeBadge, labelBadges, levels, toneOf, triageLine } from "./parts.js";
import { askToTriage } from "./triage.js";

/** @import { ListedStep, Summary } from "../api/trend-types.js" */
/** @import { Params } from "../api/types.js" */

const FIRST_BUILDS = 3;
const MORE_BUILDS = 10;
const FIRST_STEPS = 3;
/** @type {[status: string, text: string][]} */
const STATUSES = [
  ["open", "Open"],
  ["expected", "Expected"],
  ["fixed", "Fixed"],
  ["all", "All"],
];

/** A method's steps are not stored, so no one can mark them. */
const chosenStatus = () => (chosen("method") ? "all" : (chosen("steps_status") ?? "open"));

const shownBuildCount = () => Math.max(Number(chosen("older")) || 0, FIRST_BUILDS);
const expandedBuilds = () => paramsNamed("expanded").map(([, key]) => key);

/** @param {string} key Of a build, of which all steps are to be shown, or again only the first. */
function toggleBuild(key) {
  const others = expandedBuilds().filter((each) => each !== key);
  choose({ expanded: expandedBuilds().includes(key) ? others : [...others, key] }, "steps");
}

/** @returns {Params} */
export const statusParams = () => [["steps_status", chosenStatus()]];

/**
 * The list does not say which traces are stored. Where none are, the series' chart explains that.
 * @param {ListedStep} listed
 */
async function openComparison({ series, build }) {
  const [whole] = await requestSeries([["series", series.id], ...paramsNamed("method")]);
  const sides = whole?.steps.find((step) => step.build === build)?.compare;
  if (sides) location.assign(comparisonUrl(sides));
  else choose({ series: series.id, build });
}

/**
 * @param {ListedStep} step
 * @param {() => void} onChanged
 */
function stepRow(step, onChanged) {
  const { series, build, first_suspect_build: first, last_suspect_build: last } = step;
  const details = [
    levels(step, series.unit),
    placeOf({ device: series.device, variant: series.variant }),
    first !== last && describeSuspects(first, last),
  ];
  const subject = `${series.title}, ${step.change} ${describeSuspects(first, last)}`;
  const triage = { "data-focus": step.id, onclick: () => askToTriage([step], subject, onChanged) };
  const compare = {
    title: "Compare the traces of the builds before and after the step",
    onclick: () => attempt(() => openComparison(step)),
  };
  return element(
    "li",
    { class: "step" },
    changeBadge(step),
    element(
      "div",
      {},
      element(
        "a",
        { class: "series-name", ...linkTo({ series: series.id, build }) },
        element("strong", {}, benchmarkName(series)),
        ` ${series.metric}`,
      ),
      element("p", { class: "muted" }, details.filter(Boolean).join(" · ")),
      causeLine(step, series.id),
      triageLine(step),
    ),
    element(
      "span",
      { class: "row" },
      element("button", compare, "Compare"),
      page.canWrite && step.id && element("button", triage, "Mark…"),
    ),
  );
}

/** @param {ListedStep[]} steps */
function tally(steps) {
  const counts = ["worse", "better", null].map((direction) => {
    const count = steps.filter((step) => step.direction === direction).length;
    return count && `${formatCount(count)} ${direction ?? "changed"}`;
  });
  return counts.filter(Boolean).join(", ");
}

export class StepList {
  element = element("section", { "aria-label": "Steps" });
  #onChanged;
  /** @type {Params} */
  #params = [];
  /** @type {ListedStep[]} */
  #steps = [];
  #total = 0;

  /** @param {() => void} onChanged A step was marked. */
  constructor(onChanged) {
    this.#onChanged = onChanged;
  }

  /**
   * @param {Summary} summary
   * @param {Params} params Those that gave it.
   */
  show({ steps, steps_total }, params) {
    [this.#params, this.#steps, this.#total] = [params, steps, steps_total];
    this.#render();
    return this.update();
  }

  /** Shows as many builds, and as much of each, as the URL says. */
  update() {
    return this.#loadUntil(() => {
      const groups = groupByBuild(this.#steps);
      const isCut = expandedBuilds().includes(groups.at(-1)?.key ?? "");
      // The first page is enough for a start, even if one build's steps fill it.
      const wanted = chosen("older") ? shownBuildCount() : 1;
      return groups.length > shownBuildCount() || (groups.length >= wanted && !isCut);
    });
  }

  /** @param {() => boolean} isEnough */
  async #loadUntil(isEnough) {
    const steps = this.#steps;
    while (steps.length < this.#total && !isEnough()) {
      const offset = steps.length;
      const more = await requestSummary([...this.#params, ["limit", 1], ["steps_offset", offset]]);
      if (steps !== this.#steps || offset !== steps.length) return;
      steps.push(...more.steps);
      this.#total = more.steps.length ? more.steps_total : offset;
    }
    this.#render();
  }

  /** @param {string} key */
  async #triageAll(key) {
    await this.#loadUntil(() => groupByBuild(this.#steps).at(-1)?.key !== key);
    const steps = groupByBuild(this.#steps).find((group) => group.key === key)?.steps;
    if (!steps) return;
    const subject = `The listed steps of build ${steps[0].build}: ${tally(steps)}`;
    askToTriage(steps, subject, this.#onChanged);
  }

  /**
   * @param {{ key: string, steps: ListedStep[] }} group
   * @param {boolean} mayHaveMore Its steps may go on in the next page.
   */
  #card({ key, steps }, mayHaveMore) {
    const [{ id, build, recorded_at, series, labels }] = steps;
    const isOpen = expandedBuilds().includes(key);
    const shown = isOpen || steps.length === FIRST_STEPS + 1 ? steps : steps.slice(0, FIRST_STEPS);
    const more = mayHaveMore ? "Show all" : `Show all ${formatCount(steps.length)} steps`;
    const place = placeOf({ project: series.project, branch: series.branch });
    const when = { class: "muted", title: formatDateTime(recorded_at) };
    return element(
      "li",
      { class: "card build-steps", "data-direction": steps.map(toneOf).find(Boolean) },
      element(
        "div",
        { class: "line" },
        element("h3", { class: "clipped", title: build }, `Build ${build}`),
        place && element("span", { class: "clipped" }, place),
        element("span", when, formatAge(new Date(recorded_at), new Date())),
        labelBadges(labels),
        element("span", { class: "tally" }, `${mayHaveMore ? "At least " : ""}${tally(steps)}`),
        page.canWrite &&
          id &&
          steps.length > 1 &&
          linkButton("Mark all…", () => attempt(() => this.#triageAll(key)), {
            "data-focus": `mark ${key}`,
          }),
      ),
      element(
        "ul",
        {},
        shown.map((step) => stepRow(step, this.#onChanged)),
      ),
      (isOpen || shown.length < steps.length) &&
        linkButton(isOpen ? "Show fewer" : more, () => toggleBuild(key), {
          "data-focus": key,
        }),
    );
  }

  #render() {
    const groups = groupByBuild(this.#steps);
    const isComplete = this.#steps.length >= this.#total;
    const cards = groups
      .slice(0, shownBuildCount())
      .map((group) => this.#card(group, !isComplete && group === groups.at(-1)));
    const showOlder = () => choose({ older: String(shownBuildCount() + MORE_BUILDS) }, "steps");
    const status = chosenStatus();
    const kind = status === "all" ? "step" : `${status} step`;
    fill(
      this.element,
      element(
        "div",
        { class: "section-head" },
        element("h2", {}, this.#total ? counted(this.#total, kind) : `No ${kind}s`),
        !chosen("method") &&
          segmented("Status", STATUSES, status, (value) =>
            choose({ steps_status: value === "open" ? null : value }),
          ),
      ),
      cards.length ? element("ul", { class: "builds" }, cards) : noStepsCard(status),
      (groups.length > cards.length || !isComplete) &&
        linkButton("Show older steps", showOlder, { class: "link older", "data-focus": "older" }),
    );
  }
}

/** @param {string} status */
function noStepsCard(status) {
  const text = ["open", "all"].includes(status)
    ? "Nothing needs a look. Steps are looked for from a series' tenth build on."
    : `No step has been marked as ${status}.`;
  return element("p", { class: "card calm row" }, icon("check"), text);
}
