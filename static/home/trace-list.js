// The stored traces: searched, filtered by label and date, and paged, with all of that in the URL.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { requestJson, withParams } from "../api/request.js";
import { formatCount, formatDuration } from "../logic/format.js";
import { toParams } from "../logic/state.js";
import { byId, element, fill } from "../ui/dom.js";
import { LabelInput } from "../ui/label-input.js";
import { offsetWithin, pager } from "../ui/pager.js";
import { TypingPause } from "../ui/typing-pause.js";
import { failedList } from "../ui/widgets.js";
import { CompareSelection } from "./compare-selection.js";
import { DayInput } from "./day-input.js";
import { fileRow } from "./file-row.js";
import { mergedUrl } from "./merge-link.js";

/** @import { Entry } from "../api/types.js" */

/** @typedef {{ q: string, label: string[], since: string, until: string, offset: number }} Filter */

const PAGE_SIZE = 20;

/** @returns {Filter} */
function filterInUrl() {
  const params = new URLSearchParams(location.search);
  return {
    q: params.get("q") ?? "",
    label: params.getAll("label"),
    since: params.get("since") ?? "",
    until: params.get("until") ?? "",
    offset: Math.max(0, parseInt(params.get("offset") ?? "") || 0),
  };
}

export class TraceList {
  #loader = new Loader();
  #search = /** @type {HTMLInputElement} */ (byId("filter"));
  #pause = new TypingPause(() => this.#go({ q: this.#search.value, offset: 0 }, "replaceState"));
  #renderAgain = () => {};
  #selection = new CompareSelection(() => this.#renderAgain());
  #labels = new LabelInput({
    name: "With the labels",
    allowsBareKeys: true,
    onChange: (label) => this.#go({ label, offset: 0 }),
  });
  #since = new DayInput("Since", "00:00", (since) => this.#go({ since, offset: 0 }, "replaceState"));
  #until = new DayInput("Until", "23:59:59.999", (until) =>
    this.#go({ until, offset: 0 }, "replaceState"),
  );
  #onChange;

  /** @param {() => void} onChange A trace has been edited or deleted. */
  constructor(onChange) {
    this.#onChange = onChange;
    byId("filters").append(this.#labels.element, this.#since.element, this.#until.element);
    byId("merge").addEventListener("click", () => {
      const { label, q, since, until } = filterInUrl();
      location.assign(mergedUrl({ label, q: q.trim(), since, until }));
    });
    this.#search.addEventListener("input", () => this.#pause.restart());
    addEventListener("popstate", () => this.#restore());
    this.#restore();
  }

  reload() {
    const filter = filterInUrl();
    const params = toParams({ ...filter, q: filter.q.trim(), limit: PAGE_SIZE });
    const url = withParams(`${page.base}/api/v1/traces`, params);
    this.#loader.cancel();
    this.#loader.load(
      url,
      (signal) => requestJson(url, { signal }),
      (reply) => {
        this.#renderAgain = () => this.#render(filter, reply);
        this.#renderAgain();
      },
      (error) => {
        fill(byId("traces"), failedList(error, () => this.reload()));
        fill(byId("pages"));
        byId("merge").hidden = true;
      },
    );
    this.#labels.show(filter.label);
    this.#since.show(filter.since);
    this.#until.show(filter.until);
  }

  #restore() {
    this.#search.value = filterInUrl().q;
    this.reload();
  }

  /**
   * @param {Partial<Filter>} change
   * @param {"pushState" | "replaceState"} [step]
   */
  #go(change, step = "pushState") {
    const filter = { ...filterInUrl(), ...change };
    history[step](
      null,
      "",
      withParams(location.pathname, toParams({ ...filter, offset: filter.offset || null })),
    );
    this.reload();
  }

  /**
   * @param {Filter} filter
   * @param {{ traces: Entry[], total: number }} reply
   */
  #render({ q, label, since, until, offset }, { traces, total }) {
    const paging = { offset, limit: PAGE_SIZE, total };
    if (offsetWithin(paging) !== offset)
      return this.#go({ offset: offsetWithin(paging) }, "replaceState");
    const isFiltered = q || label.length || since || until;
    const nothing = isFiltered ? "No trace matches." : "No traces yet. They stay here once uploaded.";
    const rows = element(
      "ul",
      { class: "traces" },
      traces.map((entry) => this.#row(entry)),
    );
    fill(byId("traces"), traces.length ? rows : element("p", { class: "empty muted" }, nothing));
    fill(
      byId("pages"),
      pager(paging, (to) => this.#go({ offset: to })),
    );
    byId("merge").hidden = total < 2;
    byId("merge").textContent = `Merge ${isFiltered ? "these" : "all"} ${formatCount(total)}`;
  }

  /** @param {Entry} entry */
  #row(entry) {
    return fileRow(entry, {
      title: entry.title,
      details: [
        entry.app_packages[0],
        ["perfetto", "atrace"].includes(entry.layout) ? "system trace" : entry.mode,
        formatDuration(entry.duration_ns),
      ],
      chip: (label) => this.#labelChip(label),
      controls: [this.#selection.checkbox(entry), this.#selection.sideSwitch(entry)],
      onEdited: this.#onChange,
      onDeleted: () => {
        this.#selection.forget(entry.id);
        this.#onChange();
      },
    });
  }

  /** @param {string} label */
  #labelChip(label) {
    const onclick = () => {
      const others = filterInUrl().label.filter((other) => !`${label}=`.startsWith(`${other}=`));
      this.#go({ label: [...others, label], offset: 0 });
    };
    return element(
      "button",
      { class: "badge", title: `Show only traces with ${label}`, onclick },
      element("span", { class: "clipped" }, label),
    );
  }
}
