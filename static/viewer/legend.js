// The legend, which shows each category's share and filters by it, and the notes on hidden time.

import { page } from "../api/page.js";
import { CATEGORY_LABELS, categoryShares, toggleCategory } from "../logic/categories.js";
import { formatDuration, formatPercent } from "../logic/format.js";
import { hasThreadStates, timeShown } from "../logic/selection.js";
import { showsSections } from "../logic/words.js";
import { element, fill, linkButton } from "../ui/dom.js";
import { swatch } from "../views/method-parts.js";
import { stateKey } from "../views/states.js";
import { subscribeToTotals } from "../views/totals.js";

/** @import { FlameReply } from "../api/types.js" */
/** @import { State } from "../logic/state.js" */
/** @import { Session } from "../views/session.js" */

/**
 * @param {Session} session
 * @param {HTMLElement} legend
 * @param {HTMLElement | null} notes
 * @param {(totals: FlameReply | null) => void} onTotals
 */
export function mountLegend(session, legend, notes, onTotals) {
  const key = hasThreadStates(session.trace) && element("span", { class: "state-key" }, stateKey());
  subscribeToTotals(session, (totals) => {
    fill(legend, totals && legendItems(session, totals));
    if (notes) fill(notes, totals && hiddenTimeNotes(session, totals), key);
    onTotals(totals);
  });
}

/**
 * @param {Session} session
 * @param {FlameReply} totals
 */
function legendItems(session, totals) {
  const kept = session.state.categories;
  const { shares, totalNs } = categoryShares(totals.categories);
  // The app is always listed, since its methods can have much total time and no self time.
  const listed = shares.filter(
    ({ name, ns }) => ns || kept.includes(name) || (name === "app" && totalNs && !showsSections()),
  );
  const buttons = listed.map(({ name, ns }) => {
    const share = element("span", { class: "muted" }, formatPercent(ns, totalNs));
    const content = [swatch(name), CATEGORY_LABELS[name], share];
    const title = `${formatDuration(ns)} of self time.`;
    if (page.isOffline) return element("span", { class: "category", title }, content);
    return element(
      "button",
      {
        class: kept.length && !kept.includes(name) ? "quiet off" : "quiet",
        title: `${title} Click to filter by it.`,
        "aria-pressed": kept.includes(name),
        "data-focus": name,
        onclick: () =>
          session.update({ categories: toggleCategory(session.state.categories, name) }),
      },
      content,
    );
  });
  const all = linkButton("Show all", () => session.update({ categories: [] }));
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
    const attributes = { "aria-label": `${action} ${kind} time`, "data-focus": kind };
    const button = linkButton(action, () => session.update(change), attributes);
    return element("span", { class: kind, title }, text, button);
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
