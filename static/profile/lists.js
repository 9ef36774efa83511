// The searchable lists of a profile's methods, classes and inline caches.

import { formatCount } from "../logic/format.js";
import { readableSignature } from "../logic/names.js";
import { FLAG_GROUPS, isInScope, readItem } from "../logic/profile-items.js";
import { element, fill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { WindowedTable } from "../ui/windowed-table.js";
import { swatch } from "../views/method-parts.js";

/** @import { InlineCache, Listed, ListedMethod } from "../api/profiles.js" */
/** @import { Item } from "../logic/profile-items.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { View } from "./view.js" */

/** @typedef {Item & { listed: ListedMethod, group: number }} MethodItem */
/** @typedef {{ methods: MethodItem[], classes: (Item & { listed: Listed })[], keys: string[], flagNames: string[] }} Lists */

/**
 * @typedef {object} Row
 * @property {Item} item
 * @property {string} [more] What follows the name below the table, once the row is selected.
 * @property {string} text What a search looks in.
 * @property {number | null} flags Null for a class.
 * @property {() => Child[]} cells
 */
/** @typedef {{ name: string, label: string, heads: [label: string, className: string][], rows: Row[] }} Table */

const RULE_LETTERS = ["H", "S", "P"];
/** The calls that the compiler can do least about come first. */
const KIND_ORDER = ["megamorphic", "polymorphic", "missing_types", "monomorphic", "empty"];

/** @param {string} name */
function inWords(name) {
  return name === "post_startup" ? "post-startup" : name.replaceAll("_", " ");
}

/** @param {Item & { listed: Listed }} item */
function nameCell({ short, signature, place, listed: { name, dex_name } }) {
  const title = dex_name ? `${name}\nIn the DEX file: ${dex_name}` : name;
  return element(
    "td",
    { class: "wide fitted", title },
    element(
      "span",
      { class: "listed-name clipped" },
      short,
      element("span", { class: "muted" }, `${readableSignature(signature)} \u2002${place}`),
    ),
  );
}

/**
 * @param {MethodItem} method
 * @param {string[]} flagNames
 */
function flagCell({ listed: { flags }, group }, flagNames) {
  const names = flagNames.filter((_, bit) => (flags >> bit) & 1).map(inWords);
  const letters = RULE_LETTERS.map((letter, bit) => ((flags >> bit) & 1 ? letter : "·")).join("");
  const bootNames = names.slice(letters.replaceAll("·", "").length).join(", ");
  return element(
    "td",
    { title: names.join(", ") },
    element(
      "span",
      { class: "row" },
      swatch(FLAG_GROUPS[group].name),
      element("span", { class: "flags" }, letters),
      bootNames && element("span", { class: "muted" }, bootNames),
    ),
  );
}

/**
 * @param {MethodItem} method
 * @param {InlineCache} cache
 * @param {string[]} keys
 */
function cacheRow(method, { kind, dex_pc, receivers }, keys) {
  const classes = receivers.map((receiver) => readItem(receiver, "Class", keys));
  const cells = () => [
    nameCell(method),
    element("td", { class: "number muted" }, formatCount(dex_pc)),
    element(
      "td",
      {},
      element("span", { class: kind === "megamorphic" ? "badge warning" : "badge" }, inWords(kind)),
    ),
    element(
      "td",
      { class: "receivers clipped", title: classes.map(({ owner }) => owner).join("\n") },
      classes.map(({ short }) => short).join(", "),
    ),
  ];
  const text = [method.text, inWords(kind), ...classes.map((each) => each.text)].join(" ");
  const more = classes.length ? `, with the receivers ${classes.map(({ short }) => short).join(", ")}` : "";
  const { flags } = method.listed;
  return { item: method, more, text, flags, cells, rank: KIND_ORDER.indexOf(kind) };
}

/**
 * @param {Lists} lists
 * @returns {Table[]}
 */
function tablesOf({ methods, classes, keys, flagNames }) {
  const hasDex = keys.length > 1 && methods.some(({ listed }) => listed.name !== null);
  /** @type {Table["heads"]} */
  const dexHead = hasDex ? [["DEX file", ""]] : [];
  const dexCell = (/** @type {Listed} */ { dex }) =>
    hasDex && element("td", { class: "muted" }, keys[dex ?? 0]);
  return [
    {
      name: "",
      label: "Methods",
      heads: [["Flags", ""], ["Method", "wide"], ...dexHead],
      rows: methods.map((item) => ({
        item,
        text: item.text,
        flags: item.listed.flags,
        cells: () => [flagCell(item, flagNames), nameCell(item), dexCell(item.listed)],
      })),
    },
    {
      name: "classes",
      label: "Classes",
      heads: [["Class", "wide"], ...dexHead],
      rows: classes.map((item) => ({
        item,
        text: item.text,
        flags: null,
        cells: () => [nameCell(item), dexCell(item.listed)],
      })),
    },
    {
      name: "caches",
      label: "Inline caches",
      heads: [
        ["Calling method", ""],
        ["DEX pc", "number"],
        ["Kind", ""],
        ["Receivers", "receivers"],
      ],
      rows: methods
        .flatMap((method) =>
          (method.listed.inline_caches ?? []).map((cache) => cacheRow(method, cache, keys)),
        )
        .sort((a, b) => a.rank - b.rank),
    },
  ];
}

/**
 * @param {Row[]} rows
 * @param {View["state"]} state
 * @param {string[]} flagNames
 */
function matching(rows, { search, scope, flag }, flagNames) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const bit = flagNames.indexOf(flag);
  return rows.filter(
    ({ item, text, flags }) =>
      isInScope(item, scope) &&
      (bit < 0 || flags === null || (flags >> bit) & 1) &&
      words.every((word) => text.includes(word)),
  );
}

/**
 * @param {View} view
 * @param {Lists} lists
 */
function filters(view, { methods, flagNames }) {
  const used = methods.reduce((union, { listed }) => union | listed.flags, 0);
  const options = flagNames
    .filter((_, bit) => (used >> bit) & 1)
    .map((name) => element("option", { value: name }, `Only ${inWords(name)}`));
  const flag = element(
    "select",
    { "aria-label": "Flag" },
    element("option", { value: "" }, "Any flag"),
    options,
  );
  const search = element("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
  });
  flag.addEventListener("change", () => view.update({ flag: flag.value }));
  search.addEventListener("input", () => view.update({ search: search.value }));
  view.subscribe(() => {
    flag.value = view.state.flag;
    flag.disabled = view.state.tab === "classes";
    if (search.value !== view.state.search) search.value = view.state.search;
  });
  return [flag, element("label", { class: "search" }, icon("search"), search)];
}

/**
 * @param {View} view
 * @param {HTMLElement} place
 * @param {Lists} lists
 */
export function mountLists(view, place, lists) {
  const tables = tablesOf(lists);
  const tabs = element("div", { class: "tabs", role: "tablist", "aria-label": "Lists" });
  const footer = element("p", { class: "grid-footer", "aria-live": "polite" });
  let shown = tables[0];
  /** @type {WindowedTable<Row>} */
  const grid = new WindowedTable({
    id: "listed",
    label: "Contents",
    heads: () => shown.heads.map(([label, className]) => element("th", { class: className }, label)),
    row: (row) => element("tr", {}, row.cells()),
    // A row has a fixed height, so it may clip what is repeated here in full.
    onSelect: ({ item: { short, signature, place }, more }, byKey) => {
      fill(footer, `${short}${readableSignature(signature)}`, place && ` in ${place}`, more);
      if (byKey) panel.scrollIntoView({ block: "nearest" });
    },
    onFailure: reportError,
  });
  const panel = element("div", { role: "tabpanel" }, grid.element, footer);
  fill(place, element("div", { class: "toolbar" }, tabs, filters(view, lists)), panel);

  /**
   * @param {Table} table
   * @param {Row[]} rows
   */
  function showRows(table, rows) {
    shown = table;
    const nothing = table.rows.length
      ? "Nothing matches."
      : `This profile has no ${table.label.toLowerCase()}.`;
    panel.setAttribute("aria-label", table.label);
    fill(footer, !rows.length && nothing);
    grid.element.hidden = !rows.length;
    grid.show(async (offset, limit) => ({ items: rows.slice(offset, offset + limit), count: rows.length }));
  }

  view.subscribe(() => {
    const chosen = Math.max(
      0,
      tables.findIndex(({ name }) => name === view.state.tab),
    );
    const found = tables.map(({ rows }) => matching(rows, view.state, lists.flagNames));
    const buttons = tables.map(({ name, label }, i) =>
      element(
        "button",
        {
          role: "tab",
          "aria-selected": i === chosen,
          "data-focus": label,
          onclick: () => view.update({ tab: name }),
        },
        label,
        element("span", { class: "badge" }, formatCount(found[i].length)),
      ),
    );
    fill(tabs, buttons);
    showRows(tables[chosen], found[chosen]);
  });
}
