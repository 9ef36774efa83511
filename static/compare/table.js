// The table of methods: all of them, or those that only one side has. The server sorts and searches
// it.

import { Loader } from "../api/loader.js";
import { changeOf, percentChange, signed } from "../logic/changes.js";
import { counted, formatCount } from "../logic/format.js";
import { methodId } from "../logic/names.js";
import { toParams } from "../logic/state.js";
import { worded } from "../logic/words.js";
import { element, fill } from "../ui/dom.js";
import { failedList, segmented } from "../ui/widgets.js";
import { WindowedTable, sortHead } from "../ui/windowed-table.js";
import { methodLine } from "../views/method-parts.js";
import { MEASURE_LABELS, dots } from "./parts.js";
import { SearchField } from "./search-field.js";

/** @import { ComparedMethod, Comparison, Measure, Outcome } from "../api/answer-types.js" */
/** @import { Params } from "../api/types.js" */
/** @import { LoadPage } from "../logic/row-pages.js" */

/** @typedef {"methods" | "new" | "vanished"} List */
/** @typedef {{ list: List, method: string | null, sort: string, sortBy: string, search: string }} TableView */

/**
 * @typedef {object} TableActions
 * @property {(extra: Params, signal: AbortSignal) => Promise<Comparison>} request
 * @property {(change: Record<string, string | null>, gesture?: string) => void} choose
 * @property {(method: string, byKey: boolean) => void} onSelect
 */

const LIST_FIELDS = /** @type {const} */ ({
  methods: ["method_count", "located_offset"],
  new: ["new_count", "new_located_offset"],
  vanished: ["vanished_count", "vanished_located_offset"],
});

/** @type {Partial<Record<Outcome, string>>} */
const OUTCOME_HELP = {
  regressed: "Beyond the noise and the floors",
  improved: "Beyond the noise and the floors",
  moved: "Time passed between it and other methods, as after a renaming",
};

export class MethodTable {
  #actions;
  #loader = new Loader();
  #lists = element("div");
  #orders = element("div");
  #rows = element("div", { class: "changes method-changes" });
  #status = element("div");
  #search = new SearchField(worded("Search methods", "Search sections"), (search) =>
    this.#actions.choose({ search }),
  );
  #table = this.#createTable();
  /** @type {TableView} */
  #view = { list: "methods", method: null, sort: "", sortBy: "", search: "" };
  /** @type {string | null} The last selected method that was not among the loaded rows. */
  #sought = null;
  /** The latest reply, for the lengths of the lists. */
  #reply;

  /**
   * @param {Comparison} comparison
   * @param {TableActions} actions
   */
  constructor(comparison, actions) {
    this.#reply = comparison;
    this.#actions = actions;
    const spacer = element("span", { class: "spacer" });
    const title = worded("Methods", "Sections");
    const head = [element("h2", {}, title), this.#lists, this.#search.element, spacer, this.#orders];
    this.element = element(
      "section",
      { "aria-label": title },
      element("div", { class: "section-head" }, head),
      this.#rows,
      this.#status,
    );
  }

  /** @param {TableView} view */
  show(view) {
    const earlier = this.#view;
    const { list, method, sort, sortBy, search } = (this.#view = view);
    this.#search.show(search);
    if (method !== earlier.method && !this.#markSelection()) this.#sought = method;
    const isNewList =
      this.#table.count > 0 &&
      JSON.stringify({ ...earlier, method }) !== JSON.stringify(view);
    this.#loader.load(
      [list, sort, sortBy, search, this.#sought],
      () => this.#table.show(this.#pagesOf(view), isNewList ? "top" : "selection"),
      () => this.#onLoad(),
      (error) => this.#fail(error),
    );
    this.#fillChoices();
  }

  leave() {
    this.#search.cancel();
    this.#loader.cancel();
    this.#table.cancel();
  }

  /** @returns {WindowedTable<ComparedMethod>} */
  #createTable() {
    const table = new WindowedTable({
      id: "changes",
      label: worded("Methods", "Sections"),
      heads: () => this.#heads(),
      row: (method) => methodRow(method, this.#view.sort in MEASURE_LABELS ? method.measure : changedMeasure(method)),
      onSelect: (method, byKey) => this.#actions.onSelect(methodId(method), byKey),
      onFailure: (error) => this.#fail(error),
    });
    fill(this.#rows, table.element);
    return table;
  }

  /**
   * @param {TableView} view
   * @returns {LoadPage<ComparedMethod>}
   */
  #pagesOf({ list, method, sort, sortBy, search }) {
    const [count, selected] = LIST_FIELDS[list];
    return async (offset, limit, signal) => {
      const params = toParams({ sort, sort_by: sortBy, search, offset, limit, locate: method });
      const reply = (this.#reply = await this.#actions.request(params, signal));
      return { items: reply[list], count: reply[count], selected: reply[selected] };
    };
  }

  #onLoad() {
    const text = this.#view.search ? "Nothing matches the search." : "There are none.";
    this.#rows.hidden = !this.#table.count;
    fill(this.#status, !this.#table.count && element("p", { class: "empty muted" }, text));
    this.#table.redraw();
    this.#markSelection();
    this.#fillChoices();
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#loader.cancel();
    this.#rows.hidden = true;
    fill(this.#status, failedList(error, () => this.show(this.#view)));
  }

  /** @returns {boolean} False if the selected method is not among the loaded rows. */
  #markSelection() {
    const { method } = this.#view;
    const index = this.#table.findIndex((row) => methodId(row) === method);
    if (index >= 0 || method !== this.#sought) this.#table.select(index);
    return index >= 0 || !method;
  }

  #fillChoices() {
    const { calls, new_count, vanished_count } = this.#reply;
    /** @type {[List, string][]} */
    const lists = [
      ["methods", "All"],
      ["new", `New (${formatCount(new_count)})`],
      ["vanished", `Vanished (${formatCount(vanished_count)})`],
    ];
    const orders = Object.entries({ "": "Causes first", ...MEASURE_LABELS }).filter(
      ([sort]) => calls || sort !== "calls",
    );
    const { list, sort, sortBy } = this.#view;
    const { choose } = this.#actions;
    fill(
      this.#lists,
      segmented("List", lists, list, (value) => choose({ list: value })),
    );
    fill(
      this.#orders,
      segmented("Sort", orders, sort, (value) =>
        choose({ sort: value, sort_by: value && (sortBy || "increase") }),
      ),
    );
  }

  #heads() {
    const { sort, sortBy } = this.#view;
    const { choose } = this.#actions;
    const isByMeasure = sort in MEASURE_LABELS;
    const chosen = isByMeasure ? sortBy || "size" : null;
    /** @type {(label: string, isSorted: boolean, next: string) => HTMLElement} */
    const numberHead = (label, isSorted, next) =>
      sortHead(
        label,
        !isSorted ? null : chosen === "decrease" ? "ascending" : "descending",
        () => choose({ sort: isByMeasure ? sort : "self", sort_by: next }),
        { class: "number" },
      );
    const name = sortHead(
      worded("Method", "Section"),
      sort === "name" ? "ascending" : null,
      () => choose({ sort: "name", sort_by: null }),
      { class: "wide" },
    );
    const count = counted(this.#table.count, worded("method", "section"));
    name.append(element("span", { class: "row-count" }, count));
    const isByChange = ["size", "increase", "decrease"].includes(chosen ?? "");
    return [
      name,
      element("th", { class: "measure" }, "Measure"),
      numberHead("Base", chosen === "base", "base"),
      numberHead("Head", chosen === "head", "head"),
      numberHead("Change", isByChange, chosen === "increase" ? "decrease" : "increase"),
      numberHead("%", chosen === "percent", "percent"),
      element("th", { class: "number interval" }, "Interval"),
      element("th", { class: "spread" }, "Runs"),
    ];
  }
}

/**
 * A method that only passes on a callee's change is ranked by its self time, which says nothing.
 * @param {ComparedMethod} method
 * @returns {Measure}
 */
function changedMeasure(method) {
  const [ranked, total] = [changeOf(method, method.measure), changeOf(method, "total")];
  return ranked.base === ranked.head && total.base !== total.head ? "total" : method.measure;
}

/**
 * @param {ComparedMethod} method
 * @param {Measure} measure
 */
function methodRow(method, measure) {
  const change = changeOf(method, measure);
  const { base, head, format, interval, outcome } = change;
  const help = OUTCOME_HELP[outcome];
  const badge = help && element("span", { class: "badge", title: help }, outcome);
  /** @type {(text: string, kind?: string) => HTMLElement} */
  const cell = (text, kind = "") => element("td", { class: `number ${kind}` }, text);
  return element(
    "tr",
    { "data-outcome": outcome },
    element("td", { class: "fitted" }, element("div", { class: "row" }, methodLine(method), badge)),
    element("td", { class: "measure muted" }, MEASURE_LABELS[measure]),
    cell(format(base)),
    cell(format(head)),
    cell(signed(head - base, format), "change"),
    cell(percentChange(change), "change"),
    cell(interval?.map((bound) => signed(bound, format)).join(" to ") ?? "–", "interval muted"),
    element("td", { class: "spread" }, dots(change)),
  );
}
