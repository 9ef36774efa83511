// The keys that work anywhere on the page: search, the tabs and help.

import { isShortcut } from "../views/view-host.js";
import { showHelp } from "./help.js";

/** @import { State } from "../logic/state.js" */
/** @import { Session } from "../views/session.js" */
/** @import { SearchBox } from "./search.js" */

/**
 * @param {Session} session
 * @param {SearchBox} search
 * @param {readonly State["tab"][]} tabs
 */
export function listenForShortcuts(session, search, tabs) {
  addEventListener("keydown", (event) => {
    if (!isShortcut(event)) return;
    const command = event.ctrlKey || event.metaKey;
    const tab = tabs[Number(event.key) - 1];
    if (event.key === (command ? "f" : "/")) search.focus();
    else if (!command && tab) session.update({ tab });
    else if (!command && event.key === "?") showHelp(session.trace);
    else return;
    event.preventDefault();
  });
}
