// The controls that choose series, a time and a method.

import { shortBenchmark } from "../logic/trends.js";
import { openForm } from "../ui/dialog.js";
import { element, fill } from "../ui/dom.js";
import { LabelInput } from "../ui/label-input.js";
import { TypingPause } from "../ui/typing-pause.js";
import { segmented } from "../ui/widgets.js";
import { LABEL_FILTERS, choose, chosen, paramsNamed } from "./address.js";

/** @import { Summary } from "../api/trend-types.js" */

const MENUS = [
  ["project", "Project", "All projects"],
  ["branch", "Branch", "All branches"],
  ["device", "Device", "All devices"],
  ["benchmark", "Benchmark", "All benchmarks"],
  ["metric", "Metric", "All metrics"],
];

/**
 * Null if there is nothing to choose.
 * @param {string[]} menu A row of MENUS.
 * @param {(string | null)[]} offered
 */
function menu([name, label, allText], offered) {
  const current = chosen(name);
  const values = [...new Set([...offered.map((value) => value ?? ""), current ?? []].flat())];
  if (values.length < 2 && current === null) return null;
  const texts = values.map((value) => (name === "benchmark" ? shortBenchmark(value) : value));
  const shown = new Set(texts).size === texts.length ? texts : values;
  /** @type {HTMLSelectElement} */
  const select = element(
    "select",
    {
      "aria-label": label,
      "data-focus": name,
      class: current === null ? null : "active",
      onchange: () => choose({ [name]: values[select.selectedIndex - 1] ?? null }),
    },
    element("option", {}, allText),
    values.map((value, i) =>
      element("option", { selected: value === current }, shown[i] || `No ${name}`),
    ),
  );
  return select;
}

/** A button that names the labels which no menu shows, and opens a form for all of them. */
function labelsButton() {
  const labels = paramsNamed("label").map(([, text]) => text);
  const others = labels.filter((text) => !LABEL_FILTERS.some((name) => text.startsWith(`${name}=`)));
  function onclick() {
    const input = new LabelInput({ name: "Only series with all of these", labels });
    openForm({
      title: "Filter by labels",
      action: "Apply",
      content: [input.element],
      submit: async () => choose({ label: input.read() }),
    });
  }
  return element(
    "button",
    { class: others.length ? "labels active" : "labels", "data-focus": "labels", onclick },
    element("span", { class: "clipped" }, others.join(", ") || "Labels…"),
  );
}

function timeControl() {
  const [since, until] = [chosen("since"), chosen("until")];
  /** @type {[string, string][]} */
  const choices = [
    ["30d", "30 days"],
    ["90d", "90 days"],
    ["365d", "Year"],
    ["", "All time"],
  ];
  const isCustom = until || !choices.some(([value]) => value === (since ?? ""));
  const custom = [since && `since ${since}`, until && `until ${until}`].filter(Boolean).join(" ");
  if (isCustom) choices.push(["custom", custom]);
  return segmented("Time", choices, isCustom ? "custom" : (since ?? ""), (value) => {
    if (value !== "custom") choose({ since: value || null, until: null });
  });
}

export class Filters {
  #pause = new TypingPause(() => choose({ q: this.#search.value.trim() || null }, "search"));
  #menus = element("div", { class: "contents" });
  #time = element("div", { class: "contents" });
  #search = element("input", {
    type: "search",
    placeholder: "Search series",
    "aria-label": "Search series",
    oninput: () => this.#pause.restart(),
  });
  /** @type {HTMLInputElement} */
  #method = element("input", {
    type: "search",
    placeholder: "Chart a method",
    "aria-label": "Method",
    title: "The full name of a method or a section. Enter charts its time in each build's traces.",
    onchange: () => this.#chooseMethod(),
    oninput: () => this.#method.value || this.#chooseMethod(),
  });
  #forList = element("div", { class: "contents" }, this.#search, this.#menus);
  #lead = element("div", { class: "contents" });
  element = element(
    "div",
    { class: "filters", role: "search" },
    [this.#lead, this.#forList, this.#method, this.#time],
  );

  /** Brings the controls into step with the URL. */
  update() {
    this.#pause.cancel();
    this.#forList.hidden = chosen("series") !== null;
    this.#lead.hidden = !this.#forList.hidden;
    if (this.#search.value.trim() !== (chosen("q") ?? "")) this.#search.value = chosen("q") ?? "";
    this.#method.value = chosen("method") ?? "";
    fill(this.#time, timeControl());
  }

  /** @param {HTMLElement} trail Stands in for the list's filters while one series is shown. */
  showTrail(trail) {
    fill(this.#lead, trail);
  }

  /** @param {Summary["choices"]} choices */
  offer(choices) {
    const menus = MENUS.map((row) => menu(row, choices[row[0]] ?? []));
    fill(this.#menus, menus, labelsButton());
  }

  /** @returns {boolean} Whether the search box is on show. */
  focusSearch() {
    this.#search.focus();
    return !this.#forList.hidden;
  }

  #chooseMethod() {
    choose({ method: this.#method.value.trim() || null });
  }
}
