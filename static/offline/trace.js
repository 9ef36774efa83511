// A trace or a set in the format html: the viewer's panels that need no server.

import { CATEGORY_LABELS } from "../logic/categories.js";
import { counted, formatDuration } from "../logic/format.js";
import { describeThreads, describeTransform } from "../logic/selection.js";
import { worded } from "../logic/words.js";
import { applyTheme, byId, element, fill, iconButton, linkButton } from "../ui/dom.js";
import { Details } from "../viewer/details.js";
import { showHelp } from "../viewer/help.js";
import { mountLegend } from "../viewer/legend.js";
import { SearchBox } from "../viewer/search.js";
import { listenForShortcuts } from "../viewer/shortcuts.js";
import { mountTabs } from "../viewer/toolbar.js";
import { whileOpening } from "../views/status.js";
import { ViewHost } from "../views/view-host.js";
import { readData } from "./data.js";
import { FILE_TABS, FileSession } from "./file-session.js";
import { describeLeftOutPaths, describeLeftOutRows, leftOutNotice } from "./left-out.js";

/**
 * The selection that was exported.
 * @param {FileSession} session
 */
function describeContents(session) {
  const { caption, transforms, categories, version } = session.data;
  const { length: warningCount } = session.trace.warnings;
  const parts = [
    `This file: ${caption}`,
    ...transforms.map(({ kind, method }) => describeTransform(`${kind}:${method}`)),
    categories.length > 0 && `Only ${categories.map((name) => CATEGORY_LABELS[name]).join(", ")}`,
    `artflame ${version}`,
  ];
  const showWarnings = () => session.update({ tab: "summary" });
  return [
    parts.filter(Boolean).join(" · "),
    ...(warningCount ? [" · ", linkButton(counted(warningCount, "warning"), showWarnings)] : []),
  ];
}

/** @param {FileSession} session */
function threadChoice(session) {
  const { views } = session.file;
  if (views.length === 1) return null;
  const [whole, ...others] = views.map(({ threads, thread_name: name, flame }) => {
    const label = name ?? describeThreads(session.trace, { ...session.state, threads });
    return element("option", {}, `${label} · ${formatDuration(flame.total_ns)}`);
  });
  const group = element("optgroup", { label: `The ${others.length} busiest threads` }, others);
  const select = element("select", { "aria-label": "Thread" }, whole, group);
  select.addEventListener("change", () => session.update({ threads: views[select.selectedIndex].threads }));
  session.subscribe(() => {
    select.selectedIndex = views.indexOf(session.view);
    byId("options").hidden = session.state.tab === "summary";
  });
  return select;
}

/**
 * @param {FileSession} session
 * @param {HTMLElement} place
 */
function mountLeftOut(session, place) {
  const notices = session.file.views.map(({ flame, methods }) =>
    leftOutNotice(
      session.data,
      [describeLeftOutPaths(flame), describeLeftOutRows(methods.methods.length, methods.method_count, "lightest")],
      `The table and the findings count all time; ${worded("callers, callees", "parents, children")} and a search’s total count only the paths that are here.`,
    ),
  );
  session.subscribe(() => fill(place, notices[session.file.views.indexOf(session.view)]));
}

/** @param {FileSession} session */
function mountPanels(session) {
  const views = new ViewHost(session, byId("view"));
  const search = new SearchBox(session, views);
  const { title } = session.trace;
  applyTheme(session.state.theme);
  document.title = `${title} · artflame`;
  Object.assign(byId("title"), { textContent: title, title });
  fill(byId("contents"), describeContents(session));
  fill(byId("controls"), search.element, iconButton("help", "Keys and help", () => showHelp(session.trace)));
  fill(byId("options"), threadChoice(session));
  mountTabs(session, byId("tabs"), byId("view"), FILE_TABS);
  mountLeftOut(session, byId("left-out"));
  mountLegend(session, byId("legend"), null, (totals) => search.showMatches(totals));
  new Details(session, byId("details"));
  listenForShortcuts(session, search, FILE_TABS);
}

const data = await whileOpening(byId("view"), readData());
if (data) mountPanels(new FileSession(data));
