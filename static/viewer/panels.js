// The panels around the view: the bar, the tracks, the tabs, the legend and the details.

import { isSystemTrace } from "../logic/selection.js";
import { TABS } from "../logic/state.js";
import { showsSections } from "../logic/words.js";
import { byId, fill, iconButton } from "../ui/dom.js";
import { mountAnswer } from "./answer.js";
import { clockSwitch, mountTitle } from "./bar.js";
import { mountBreadcrumbs } from "./breadcrumbs.js";
import { mountCoverage } from "./coverage.js";
import { Details } from "./details.js";
import { exportButton } from "./export.js";
import { showHelp } from "./help.js";
import { mountLegend } from "./legend.js";
import { SearchBox } from "./search.js";
import { mountSetBar } from "./set-bar.js";
import { shareButton } from "./share.js";
import { listenForShortcuts } from "./shortcuts.js";
import { mountOptions, mountTabs } from "./toolbar.js";
import { Tracks } from "./tracks.js";

/** @import { Session } from "../views/session.js" */
/** @import { ViewHost } from "../views/view-host.js" */

/** @param {Session} session */
function mountOneTracePanels(session) {
  if (!showsSections()) mountCoverage(session, byId("colouring"), byId("coverage"));
  const tracks = new Tracks(session, byId("tracks"));
  if (isSystemTrace(session.trace)) mountAnswer(session, byId("answer"), tracks.strip);
}

/**
 * @param {Session} session
 * @param {ViewHost} views
 */
export function mountPanels(session, views) {
  mountTabs(session, byId("tabs"), byId("view"));
  const search = new SearchBox(session, views);
  const help = iconButton("help", "Keys and help", () => showHelp(session.trace));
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
  if (session.trace.set) mountSetBar(session, byId("answer"));
  else mountOneTracePanels(session);
  new Details(session, byId("details"));
  listenForShortcuts(session, search, TABS);
}
