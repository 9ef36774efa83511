// Small pieces that several pages show.

import { messageOf } from "../api/request.js";
import { element } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */

/**
 * A row of buttons of which one is pressed.
 * @template {string} T
 * @param {string} label
 * @param {[value: T, text: string, attributes?: Attributes][]} choices
 * @param {T} chosen
 * @param {(value: T) => void} onChoice
 */
export function segmented(label, choices, chosen, onChoice) {
  const buttons = choices.map(([value, text, attributes]) => {
    const state = { "aria-pressed": value === chosen, "data-focus": `${label} ${value}` };
    return element("button", { ...state, onclick: () => onChoice(value), ...attributes }, text);
  });
  return element("div", { class: "segmented", role: "group", "aria-label": label }, buttons);
}

/**
 * @param {string} title
 * @param {...Child} content
 */
export function section(title, ...content) {
  return element("section", { "aria-label": title }, element("h2", {}, title), content);
}

/** @param {[name: string, value: Child | Child[]][]} entries Those without a value are left out. */
export function definitionList(entries) {
  const items = entries.flatMap(([name, value]) =>
    value ? [element("dt", {}, name), element("dd", {}, value)] : [],
  );
  return element("dl", { class: "definitions" }, items);
}

/**
 * @param {Child[]} heads
 * @param {Child[]} rows
 */
export function dataTable(heads, rows, className = "grid") {
  const head = element("thead", {}, element("tr", {}, heads));
  return element("table", { class: className }, head, element("tbody", {}, rows));
}

/**
 * What stands in place of a list that did not load.
 * @param {unknown} error
 * @param {() => void} retry
 */
export function failedList(error, retry) {
  const button = element("button", { onclick: retry }, "Try again");
  return element("p", { class: "empty error", role: "alert" }, messageOf(error), " ", button);
}
