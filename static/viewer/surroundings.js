// Everything around the view: the bar, the tracks, the tabs, the legend and the details.

import { TABS } from "../logic/state.js";
import { byId, fill, iconButton } from "../ui/dom.js";
import { isShortcut } from "../views/view-host.js";
import { clockSwitch, mountTitle } from "./bar.js";
import { mountBreadcrumbs } from "./breadcrumbs.js";
import { mountCoverage } from "./coverage.js";
import { Details } from "./details.js";
import { exportButton } from "./export.js";
import { showHelp } from "./help.js";
import { mountLegend } from "./legend.js";
import { SearchBox } from "./search.js";
import { shareButton } from "./share.js";
import { mountOptions, mountTabs } from "./toolbar.js";
import { Tracks } from "./tracks.js";

/** @import { Session } from "../views/session.js" */
/** @import { ViewHost } from "../views/view-host.js" */

/**
 * @param {Session} session
 * @param {ViewHost} views
 */
export function mountSurroundings(session, views) {
  mountTabs(session, byId("tabs"), byId("view"));
  const search = new SearchBox(session, views);
  const help = iconButton("help", "Keys and help", showHelp);
  mountTitle(session, byId("title"), byId("badges"));
  fill(
    byId("controls"),
    clockSwitch(session),
    search.element,
    shareButton(session),
    exportButton(session),
    help,
  );
  mountOptions(session, byId("options"));
  mountBreadcrumbs(session, byId("breadcrumbs"));
  mountLegend(session, byId("legend"), byId("notes"), (totals) => search.showMatches(totals));
  mountCoverage(session, byId("colouring"), byId("coverage"));
  new Tracks(session, byId("tracks"));
  new Details(session, byId("details"));

  addEventListener("keydown", (event) => {
    if (!isShortcut(event)) return;
    const command = event.ctrlKey || event.metaKey;
    const tab = TABS[Number(event.key) - 1];
    if (event.key === (command ? "f" : "/")) search.focus();
    else if (!command && tab) session.update({ tab });
    else if (!command && event.key === "?") showHelp();
    else return;
    event.preventDefault();
  });
}
