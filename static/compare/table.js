// The table of methods: all that changed, or those that only one side has.

import { byImportance, changeOf, percentChange, signed } from "../logic/changes.js";
import { formatCount } from "../logic/format.js";
import { methodId } from "../logic/names.js";
import { element, fill } from "../ui/dom.js";
import { methodLine } from "../views/method-parts.js";
import { MEASURE_LABELS, dots, segmented } from "./parts.js";

/** @import { ComparedMethod, Comparison, Measure, Outcome } from "../api/answer-types.js" */
/** @import { Change } from "../logic/changes.js" */

/** @typedef {"methods" | "new" | "vanished"} List */
/** @typedef {{ list: List, measure: Measure, method: string | null }} TableView */

const PAGE_ROWS = 25;
const COUNT_FIELDS = /** @type {const} */ ({
  methods: "method_count",
  new: "new_count",
  vanished: "vanished_count",
});
const NUMBER_COLUMNS = ["Base", "Head", "Change", "%", "Interval"];

/** @type {Partial<Record<Outcome, string>>} */
const OUTCOME_HELP = {
  regressed: "Beyond the noise and the floors",
  improved: "Beyond the noise and the floors",
  moved: "Taken over from other methods, as after a renaming",
};

export class MethodTable {
  element = element("section", { "aria-label": "Methods" });
  #comparison;
  #onPick;
  #rowCount = PAGE_ROWS;

  /**
   * @param {Comparison} comparison
   * @param {(change: Partial<TableView>) => void} onPick
   */
  constructor(comparison, onPick) {
    this.#comparison = comparison;
    this.#onPick = onPick;
  }

  /** @param {TableView} view */
  show(view) {
    const comparison = this.#comparison;
    const rows = comparison[view.list]
      .map((method) => ({ method, change: changeOf(method, view.measure) }))
      .filter(({ change }) => view.list !== "methods" || change.base || change.head)
      .sort((a, b) => byImportance(a.change, b.change));
    const shown = rows.slice(0, this.#rowCount);
    const count = comparison[COUNT_FIELDS[view.list]];
    const showMore = () => {
      this.#rowCount *= 4;
      this.show(view);
    };
    fill(
      this.element,
      this.#head(view),
      rows.length
        ? element(
            "div",
            { class: "changes-scroller" },
            element(
              "table",
              { class: "grid changes" },
              element("thead", {}, headings()),
              element(
                "tbody",
                {},
                shown.map(({ method, change }) => this.#row(method, change, view)),
              ),
            ),
          )
        : element("p", { class: "empty muted" }, "There are none."),
      (shown.length < rows.length || comparison[view.list].length < count) &&
        element(
          "p",
          { class: "row more muted" },
          `${formatCount(shown.length)} of ${formatCount(count)}`,
          shown.length < rows.length &&
            element("button", { "data-focus": "more", onclick: showMore }, "Show more"),
        ),
    );
  }

  /** @param {TableView} view */
  #head({ list, measure }) {
    const { calls, new_count, vanished_count } = this.#comparison;
    /** @type {Measure[]} */
    const measures = calls ? ["calls", "self", "total"] : ["self", "total"];
    /** @type {[List, string][]} */
    const lists = [
      ["methods", "All"],
      ["new", `New (${formatCount(new_count)})`],
      ["vanished", `Vanished (${formatCount(vanished_count)})`],
    ];
    return element(
      "div",
      { class: "section-head" },
      element("h2", {}, "Methods"),
      segmented("List", lists, list, (value) => this.#onPick({ list: value })),
      element("span", { class: "spacer" }),
      segmented(
        "Measure",
        measures.map((each) => [each, MEASURE_LABELS[each]]),
        measure,
        (value) => this.#onPick({ measure: value }),
      ),
    );
  }

  /**
   * @param {ComparedMethod} method
   * @param {Change} change
   * @param {TableView} view
   */
  #row(method, change, view) {
    const { base, head, format, interval, outcome } = change;
    const id = methodId(method);
    const help = OUTCOME_HELP[outcome];
    /** @type {(text: string, kind?: string) => HTMLElement} */
    const cell = (text, kind = "") => element("td", { class: `number ${kind}` }, text);
    return element(
      "tr",
      {
        "aria-selected": id === view.method || null,
        "data-outcome": outcome,
        onclick: () => this.#onPick({ method: id }),
      },
      element(
        "td",
        { class: "wide fitted" },
        element("button", { class: "link", "data-focus": id }, methodLine(method)),
      ),
      element("td", {}, help && element("span", { class: "badge", title: help }, outcome)),
      cell(format(base)),
      cell(format(head)),
      cell(signed(head - base, format), "change"),
      cell(percentChange(change), "change"),
      cell(interval?.map((bound) => signed(bound, format)).join(" to ") ?? "–", "muted"),
      element("td", {}, dots(change)),
    );
  }
}

function headings() {
  return element(
    "tr",
    {},
    element("th", { class: "wide", colspan: 2 }, "Method"),
    NUMBER_COLUMNS.map((text) => element("th", { class: "number" }, text)),
    element("th", { class: "wide" }, "Runs"),
  );
}
