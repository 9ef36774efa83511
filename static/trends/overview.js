// What /trends shows first: the open steps, and below them the budgets and every series.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { requestBudgets, requestSeries, requestSummary } from "../api/trends.js";
import { summaryOf } from "../logic/trends.js";
import { element, fill } from "../ui/dom.js";
import { openExampleMonth } from "../ui/example-month.js";
import { attempt } from "../ui/toast.js";
import { chosen, shownParams } from "./address.js";
import { budgetList } from "./budgets.js";
import { CauseWatch } from "./cause-watch.js";
import { failureCard, noMatchCard } from "./notices.js";
import { SERIES_PAGE_ROWS, SeriesTable } from "./series-table.js";
import { StepList, statusParams } from "./step-list.js";

/** @import { Budget, Summary } from "../api/trend-types.js" */
/** @import { Params } from "../api/types.js" */
/** @import { Filters } from "./filters.js" */

function firstUploadCard() {
  const token = page.needsToken ? `-H "Authorization: Bearer $TOKEN" ` : "";
  const command = [
    "zip -qr results.zip benchmark/build/outputs/*_additional_output",
    `curl ${token}-F trace=@results.zip \\`,
    `  -F label=build=$BUILD_NUMBER -F label=branch=main ${page.publicUrl}/`,
  ];
  const example = element(
    "button",
    { class: "primary", onclick: openExampleMonth },
    "Load a synthetic month",
  );
  return element(
    "div",
    { class: "card message first-upload" },
    element("h2", {}, "See which build made the app slower"),
    element(
      "p",
      {},
      "After each Macrobenchmark or Microbenchmark run, have CI upload its output folder. " +
        "Every metric then gets a chart here, and each lasting change is marked with its build.",
    ),
    element("pre", {}, element("code", {}, command.join("\n"))),
    page.canWrite && example,
  );
}

export class Overview {
  element = element("div", { class: "sections" });
  #loader = new Loader();
  #steps = new StepList(() => this.reload());
  #causes = new CauseWatch(() => this.reload());
  #budgets = element("section", { class: "budgets", "aria-label": "Budgets" });
  #table = new SeriesTable();
  #filters;
  #onShown;

  /**
   * @param {Filters} filters
   * @param {() => void} onShown The lists have arrived.
   */
  constructor(filters, onShown) {
    this.#filters = filters;
    this.#onShown = onShown;
  }

  /** Brings it into step with the URL. What is on show stays until the new list has arrived. */
  update() {
    const params = shownParams();
    /** @type {Params} */
    const firstPage = [...params, ...statusParams(), ["limit", SERIES_PAGE_ROWS]];
    this.#table.redraw();
    if (this.element.contains(this.#steps.element)) attempt(() => this.#steps.update());
    this.#loader.load(
      firstPage,
      async (signal) => {
        this.element.ariaBusy = "true";
        this.#causes.stop();
        if (chosen("method")) return { summary: summaryOf(await requestSeries(params, signal)) };
        const [summary, budgets] = await Promise.all([
          requestSummary(firstPage, signal),
          requestBudgets(signal),
        ]);
        return { summary, budgets };
      },
      (reply) => this.#show(reply, params),
      (error) => this.#showOnly(failureCard(error, () => this.reload())),
    );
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

  /** @param {HTMLElement[]} parts */
  #showOnly(...parts) {
    this.element.ariaBusy = "false";
    if (this.element.firstChild !== parts[0]) fill(this.element, parts);
  }

  /**
   * @param {{ summary: Summary, budgets?: Budget[] }} reply A method's series have no budgets.
   * @param {Params} params
   */
  #show({ summary, budgets }, params) {
    this.#filters.offer(summary.choices);
    if (!summary.total && params.length) return this.#showOnly(noMatchCard());
    fill(this.#budgets, budgets && budgetList(budgets, () => this.reload()));
    if (!summary.total)
      return this.#showOnly(firstUploadCard(), ...(budgets?.length ? [this.#budgets] : []));
    this.#showOnly(this.#steps.element, this.#budgets, this.#table.element);
    const listed = [...params, ...statusParams()];
    this.#causes.start(
      summary.steps,
      async (signal) => (await requestSummary([...listed, ["limit", 1]], signal)).steps,
    );
    attempt(async () => {
      await Promise.all([this.#steps.show(summary, listed), this.#table.show(summary, params)]);
      this.#onShown();
    });
  }
}
