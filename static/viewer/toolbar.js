// The tabs, and the switches beside them.

import { TABS } from "../logic/state.js";
import { showsSections, worded } from "../logic/words.js";
import { element, fill } from "../ui/dom.js";

/** @import { State } from "../logic/state.js" */
/** @import { Session } from "../views/session.js" */

/**
 * @param {Session} session
 * @param {HTMLElement} place
 * @param {HTMLElement} panel
 * @param {readonly State["tab"][]} tabs
 */
export function mountTabs(session, place, panel, tabs = TABS) {
  const buttons = tabs.map((tab) =>
    element(
      "button",
      {
        id: `tab-${tab}`,
        role: "tab",
        "aria-controls": panel.id,
        onclick: () => session.update({ tab }),
      },
      tab === "methods" ? worded("Methods", "Sections") : tab[0].toUpperCase() + tab.slice(1),
    ),
  );
  fill(place, buttons);
  place.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const index = (tabs.indexOf(session.state.tab) + step + tabs.length) % tabs.length;
    session.update({ tab: tabs[index] });
    buttons[index].focus();
  });
  // After a click, the arrow keys go to the view. For keyboard users, the focus stays on the tabs.
  place.addEventListener("click", (event) => {
    const view = panel.querySelector('[tabindex="0"]');
    if (event.detail && view instanceof HTMLElement) view.focus({ preventScroll: true });
  });
  session.subscribe(() => {
    buttons.forEach((button, index) => {
      const selected = tabs[index] === session.state.tab;
      button.setAttribute("aria-selected", String(selected));
      button.tabIndex = selected ? 0 : -1;
    });
    panel.setAttribute("aria-labelledby", `tab-${session.state.tab}`);
  });
}

/**
 * @param {Session} session
 * @param {HTMLElement} place
 */
export function mountOptions(session, place) {
  /**
   * @param {string} label
   * @param {string} title
   * @param {boolean} checked
   * @param {Partial<State>} change
   */
  function option(label, title, checked, change) {
    const box = element("input", {
      type: "checkbox",
      checked,
      "data-focus": label,
      onchange: () => session.update(change),
    });
    return element("label", { class: "option", title }, box, label);
  }

  session.subscribe(() => {
    const { tab, inverted, fold, categories, range } = session.state;
    const onlyApp = categories.join() === "app";
    const callers = worded("callers", "parents");
    fill(
      place,
      (session.trace.launch || session.trace.set) &&
        option("Start-up", "Only the launch, up to the end of its first frame", range !== null, {
          range: range ? null : "startup",
          fromNs: null,
          toNs: null,
        }),
      tab === "flame" &&
        !showsSections() &&
        option("Fold", "Show a run of framework frames as one row", fold, { fold: !fold }),
      (tab === "flame" || tab === "tree") &&
        option("Invert", `Bottom-up: self time first, then the ${callers}`, inverted, {
          inverted: !inverted,
        }),
      tab !== "summary" &&
        !showsSections() &&
        option(
          "Only my code",
          "Give the time of all other code to the app method that called it",
          onlyApp,
          {
            categories: onlyApp ? [] : ["app"],
          },
        ),
    );
  });
}
