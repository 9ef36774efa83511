// An icicle chart of a profile's methods by package. A cell's width is its number of methods and
// its colour is their most common flags. The strip along its bottom shows the share of each set of
// flags.

import { counted, formatCount, formatPercent } from "../logic/format.js";
import { FLAG_GROUPS, layOutPackages, packageTree, trailTo } from "../logic/profile-items.js";
import { element, fill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { swatch } from "../views/method-parts.js";

/** @import { Cell, Item, PackageNode } from "../logic/profile-items.js" */
/** @import { View } from "./view.js" */

const ROW_PX = 26;
const MAX_ROWS_IN_SIGHT = 8;
const MIN_CELL_PX = 4;
const MIN_LABELLED_PX = 36;
/** About the width of a character, to tell whether a count fits beside a name. */
const CHARACTER_PX = 8;

/** @param {PackageNode} node */
function groupsIn({ groups }) {
  return FLAG_GROUPS.map((group, i) => ({ ...group, count: groups[i] })).filter(
    ({ count }) => count,
  );
}

/** @param {PackageNode} node */
function stripes(node) {
  let before = 0;
  const stops = groupsIn(node).map(
    ({ name, count }) => `var(--category-${name}) 0 ${(100 * (before += count)) / node.count}%`,
  );
  return `linear-gradient(to right, ${stops.join(", ")})`;
}

/**
 * @param {View} view
 * @param {Cell} cell
 * @param {number} chartPx
 */
function cellButton(view, { node, label, row, left, width }, chartPx) {
  const widthPx = width * chartPx;
  const count = formatCount(node.count);
  const summary = `${node.name || label}: ${counted(node.count, "method")}`;
  const button = element(
    "button",
    {
      title: [
        summary,
        ...groupsIn(node).map((group) => `${group.label}: ${formatCount(group.count)}`),
      ].join("\n"),
      "aria-label": summary,
      "data-focus": `cell ${node.name}`,
      tabindex: row < 2 && widthPx >= MIN_LABELLED_PX ? 0 : -1,
      onclick: () => view.update({ scope: node.name }),
    },
    widthPx >= MIN_LABELLED_PX && label,
    widthPx >= (label.length + count.length + 2) * CHARACTER_PX && element("span", {}, ` ${count}`),
  );
  Object.assign(button.style, {
    top: `${row * ROW_PX}px`,
    left: `${100 * left}%`,
    width: `${100 * width}%`,
  });
  const commonest = FLAG_GROUPS[node.groups.indexOf(Math.max(...node.groups))];
  button.style.setProperty("--colour", `var(--category-${commonest.name})`);
  button.style.setProperty("--stripes", stripes(node));
  return button;
}

/**
 * @param {View} view
 * @param {PackageNode[]} trail
 */
function breadcrumbs(view, trail) {
  /** @type {(label: string, scope: string) => HTMLElement} */
  const crumb = (label, scope) =>
    element(
      "span",
      { class: "crumb" },
      element("button", { class: "quiet", onclick: () => view.update({ scope }) }, label),
    );
  if (!view.state.scope)
    return [element("span", { class: "muted" }, "Click a box to see only its methods.")];
  return [
    crumb("All", ""),
    ...trail.flatMap(({ name }, i) => [
      icon("chevron"),
      crumb(name.slice(i && trail[i - 1].name.length + 1), name),
    ]),
  ];
}

/**
 * @param {View} view
 * @param {HTMLElement} place
 * @param {(Item & { group: number })[]} methods
 * @param {boolean} named
 */
export function mountIcicle(view, place, methods, named) {
  const root = packageTree(methods);
  const crumbs = element("nav", { class: "breadcrumbs", "aria-label": "Packages" });
  const chart = element("div", { class: "icicle" });
  const legend = element("div", { class: "legend" });
  const heading = element("h2", {}, named ? "Methods by package" : "Methods by DEX file");
  fill(place, element("div", { class: "context" }, heading, crumbs), chart, legend);

  // The height is that of the whole tree, so that the lists stay put during a zoom.
  const rowCount =
    1 + Math.max(...layOutPackages(root, MIN_CELL_PX / innerWidth).map(({ row }) => row));
  chart.style.height = `${Math.min(rowCount, MAX_ROWS_IN_SIGHT) * ROW_PX}px`;

  let shown = "";
  function show() {
    const chartPx = chart.clientWidth;
    if (shown === `${chartPx} ${view.state.scope}`) return;
    shown = `${chartPx} ${view.state.scope}`;
    const trail = trailTo(root, view.state.scope);
    const top = trail.at(-1) ?? root;
    fill(crumbs, breadcrumbs(view, trail));
    fill(
      chart,
      layOutPackages(top, MIN_CELL_PX / chartPx).map((cell) => cellButton(view, cell, chartPx)),
    );
    fill(
      legend,
      groupsIn(top).map(({ name, label, count }) =>
        element(
          "span",
          { class: "row" },
          swatch(name),
          label,
          element("span", { class: "muted" }, formatPercent(count, top.count)),
        ),
      ),
    );
  }
  view.subscribe(show);
  addEventListener("resize", show);
}
