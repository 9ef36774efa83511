// Each category's share, which also filters; and the notes on time that is left out.

import { Loader } from "../api/loader.js";
import { CATEGORY_LABELS, categoryShares, toggleCategory } from "../logic/categories.js";
import { formatDuration, formatPercent } from "../logic/format.js";
import { timeShown } from "../logic/selection.js";
import { element, fill } from "../ui/dom.js";
import { swatch } from "../views/method-parts.js";
import { loadTotals } from "../views/totals.js";

/** @import { FlameReply } from "../api/types.js" */
/** @import { State } from "../logic/state.js" */
/** @import { Session } from "../views/session.js" */

/**
 * @param {Session} session
 * @param {HTMLElement} legend
 * @param {HTMLElement} notes
 * @param {(totals: FlameReply | null) => void} onTotals
 */
export function mountLegend(session, legend, notes, onTotals) {
  const loader = new Loader();
  /** @param {FlameReply | null} totals Null after a failure, which the view itself reports. */
  function show(totals) {
    fill(legend, totals && legendItems(session, totals));
    fill(notes, totals && hiddenTimeNotes(session, totals));
    onTotals(totals);
  }
  session.watch(() =>
    loader.load(
      session.query,
      (signal) => loadTotals(session, signal),
      show,
      () => show(null),
    ),
  );
}

/**
 * @param {Session} session
 * @param {FlameReply} totals
 */
function legendItems(session, totals) {
  const kept = session.state.categories;
  const { shares, totalNs } = categoryShares(totals.categories);
  // The app is always offered: its methods can have much time below them and none of their own.
  const listed = shares.filter(
    ({ name, ns }) => ns || kept.includes(name) || (name === "app" && totalNs),
  );
  const buttons = listed.map(({ name, ns }) =>
    element(
      "button",
      {
        class: kept.length && !kept.includes(name) ? "quiet off" : "quiet",
        title: `${formatDuration(ns)} of self time. Click to filter by it.`,
        "aria-pressed": kept.includes(name),
        "data-focus": name,
        onclick: () =>
          session.update({ categories: toggleCategory(session.state.categories, name) }),
      },
      swatch(name),
      CATEGORY_LABELS[name],
      element("span", { class: "muted" }, formatPercent(ns, totalNs)),
    ),
  );
  const all = element(
    "button",
    { class: "link", onclick: () => session.update({ categories: [] }) },
    "Show all",
  );
  const total = element(
    "span",
    { class: "total muted" },
    `${formatDuration(totals.total_ns)} of ${timeShown(totals.clock)}`,
  );
  return [...buttons, kept.length > 0 && all, total];
}

/**
 * @param {Session} session
 * @param {FlameReply} totals
 */
function hiddenTimeNotes(session, { idle_ns, assumed_ns, filtered_ns }) {
  const { hideIdle, hideAssumed } = session.state;
  /**
   * @param {string} kind
   * @param {string} title
   * @param {boolean} hidden
   * @param {number} ns
   * @param {Partial<State>} change
   */
  function note(kind, title, hidden, ns, change) {
    if (hidden && !ns) return null;
    const text = hidden ? `${formatDuration(ns)} of ${kind} time hidden` : `Showing ${kind} time`;
    const action = hidden ? "Show" : "Hide";
    const attributes = {
      class: "link",
      "aria-label": `${action} ${kind} time`,
      "data-focus": kind,
    };
    return element(
      "span",
      { class: kind, title },
      text,
      element("button", { ...attributes, onclick: () => session.update(change) }, action),
    );
  }
  return [
    filtered_ns > 0 && element("span", {}, `${formatDuration(filtered_ns)} filtered out`),
    note(
      "assumed",
      "Time after a thread’s last record. It may be stuck, or have ended.",
      hideAssumed,
      assumed_ns,
      { hideAssumed: !hideAssumed },
    ),
    note("idle", "Time spent waiting for work, as in an empty message queue.", hideIdle, idle_ns, {
      hideIdle: !hideIdle,
    }),
  ];
}
