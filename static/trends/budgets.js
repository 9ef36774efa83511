// The stored budgets: their list, those of one series, and the forms that add and remove one.

import { requestDeletion } from "../api/files.js";
import { page } from "../api/page.js";
import { requestJson } from "../api/request.js";
import { budgetsUrl } from "../api/trends.js";
import { counted, formatCount } from "../logic/format.js";
import { formatValue, placeOf } from "../logic/trends.js";
import { field, openForm } from "../ui/dialog.js";
import { element, linkButton } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { chosen, linkTo } from "./address.js";

/** @import { Budget, ExceededBudget, Series } from "../api/trend-types.js" */

const PLACE_NAMES = /** @type {const} */ (["project", "branch", "device"]);
const FIRST_SERIES = 3;
/** In the order of the list. A budget that checks nothing is a fault, like one that is exceeded. */
const STATUSES = {
  exceeded: { text: "Exceeded", tone: "worse" },
  unmatched: { text: "Matches nothing", tone: "worse" },
  stopped: { text: "No new builds", tone: null },
  met: { text: "Met", tone: "better" },
};

/** @param {Budget["status"]} status */
function statusBadge(status) {
  const { text, tone } = STATUSES[status];
  return element("span", { class: "badge change", "data-direction": tone }, text);
}

/**
 * @param {Series | null} series The form starts with its names, or else with the filters.
 * @param {() => void} onChanged
 */
function askToAdd(series, onChanged) {
  const subject = series && [series.benchmark, series.metric].filter(Boolean).join(":");
  const budget = element("input", {
    value: subject ? `${subject}=` : "",
    placeholder: "coldStart:timeToInitialDisplayMs=500",
    required: true,
    spellcheck: "false",
    autocapitalize: "off",
  });
  const places = PLACE_NAMES.map((name) =>
    element("input", { value: (series ? series[name] : chosen(name)) ?? "", placeholder: "Any" }),
  );
  const unit = series?.unit && series.unit !== "count" ? series.unit : "the metric's unit";
  openForm({
    title: "Add a budget",
    action: "Add",
    content: [
      element(
        "p",
        {},
        `A build exceeds it if its median is above the number after “=”, in ${unit}. ` +
          "Without a benchmark, it holds for each one that has the metric.",
      ),
      field("Budget", budget),
      ...["Project", "Branch", "Device"].map((label, i) => field(label, places[i])),
    ],
    async submit() {
      const place = Object.fromEntries(PLACE_NAMES.map((name, i) => [name, places[i].value]));
      const body = { budget: budget.value, ...place };
      const { series_count } = await requestJson(budgetsUrl(), { method: "POST", body });
      toast(`The budget holds for ${formatCount(series_count)} series`);
      // The form closes first, so that the focus goes back to a button that still exists.
      setTimeout(onChanged);
    },
  });
  budget.setSelectionRange(budget.value.length, budget.value.length);
  budget.scrollLeft = budget.scrollWidth;
}

/**
 * @param {{ id: string, budget: string }} budget
 * @param {() => void} onChanged
 */
function removeButton({ id, budget }, onChanged) {
  const onclick = () =>
    openForm({
      title: "Remove this budget?",
      action: "Remove",
      destructive: true,
      content: [element("p", {}, element("code", {}, budget), " will be checked for no series.")],
      async submit() {
        await requestDeletion(`${budgetsUrl()}/${id}`);
        toast("Budget removed");
        setTimeout(onChanged);
      },
    });
  const attributes = { "aria-label": `Remove the budget ${budget}`, "data-focus": id, onclick };
  return page.canWrite && element("button", attributes, "Remove…");
}

/**
 * @param {Series | null} series
 * @param {() => void} onChanged
 */
function addButton(series, onChanged) {
  const add = () => askToAdd(series, onChanged);
  return page.canWrite && linkButton("Add a budget…", add, { "data-focus": "add budget" });
}

/** @param {ExceededBudget} exceeded */
function exceededLine(exceeded) {
  const { series, build, title, median, unit, stopped } = exceeded;
  const details = [`${formatValue(median, unit)} at build ${build}`, placeOf(exceeded)];
  return element(
    "p",
    { class: "line" },
    element("a", linkTo({ series, build }), title),
    element("span", { class: "muted" }, details.filter(Boolean).join(" · ")),
    stopped && element("span", { class: "stopped" }, "Stopped"),
  );
}

/**
 * @param {Budget} budget
 * @param {() => void} onChanged
 */
function budgetRow(budget, onChanged) {
  const { status, series_count, exceeded } = budget;
  const reach = series_count
    ? `${formatCount(series_count)} series`
    : "No series has this metric any more, so nothing is checked";
  const rest = exceeded.slice(FIRST_SERIES);
  return element(
    "li",
    { class: "step" },
    statusBadge(status),
    element(
      "div",
      {},
      element("code", {}, budget.budget),
      element("p", { class: "muted" }, [placeOf(budget), reach].filter(Boolean).join(" · ")),
      exceeded.slice(0, FIRST_SERIES).map(exceededLine),
      rest.length > 0 &&
        element(
          "details",
          {},
          element("summary", {}, `${formatCount(rest.length)} more`),
          rest.map(exceededLine),
        ),
    ),
    removeButton(budget, onChanged),
  );
}

/**
 * Whether the page's filters leave a place in which the budget holds.
 * @param {Budget} budget
 */
function isWithinFilters(budget) {
  return PLACE_NAMES.every((name) => !budget[name] || [null, budget[name]].includes(chosen(name)));
}

/**
 * The content of the overview's section. A reader gets none if there are no budgets.
 * @param {Budget[]} all
 * @param {() => void} onChanged
 */
export function budgetList(all, onChanged) {
  const budgets = Object.keys(STATUSES).flatMap((status) =>
    all.filter((budget) => budget.status === status && isWithinFilters(budget)),
  );
  if (!budgets.length && !page.canWrite) return [];
  const title = element("h2", {}, budgets.length ? counted(budgets.length, "budget") : "No budgets");
  const rows = budgets.map((budget) => budgetRow(budget, onChanged));
  return [
    element("div", { class: "section-head" }, title, addButton(null, onChanged)),
    rows.length > 0 && element("ul", { class: "card budget-rows" }, rows),
  ];
}

/**
 * The content of a series' panel. A reader gets none if it has no budget.
 * @param {Series} series
 * @param {() => void} onChanged
 */
export function budgetsPanel(series, onChanged) {
  if (!series.budgets.length && !page.canWrite) return [];
  const rows = series.budgets.map((budget) =>
    element(
      "li",
      { class: "step" },
      statusBadge(budget.exceeded ? "exceeded" : "met"),
      element(
        "div",
        {},
        `At most ${formatValue(budget.max, series.unit)}`,
        element("p", { class: "muted" }, element("code", {}, budget.budget)),
      ),
      removeButton(budget, onChanged),
    ),
  );
  return [
    element("h2", {}, "Budgets"),
    rows.length
      ? element("ul", {}, rows)
      : element("p", { class: "muted" }, "A budget reports the first build above a limit."),
    addButton(series, onChanged),
  ];
}
