// The page at /t/ID: puts the viewer's parts together.

import { TABS } from "../logic/state.js";
import { byId, fill, iconButton } from "../ui/dom.js";
import { Session } from "../views/session.js";
import { whileOpening } from "../views/status.js";
import { ViewHost, isShortcut } from "../views/view-host.js";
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

/** @param {Session} session */
function start(session) {
  mountTabs(session, byId("tabs"), byId("view"));
  // The chart asks first, since it is what the user waits for.
  const views = new ViewHost(session, byId("view"));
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

const session = await whileOpening(byId("view"), Session.open({ embedded: false }));
if (session) start(session);
