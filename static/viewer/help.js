// The help overlay.

import { page } from "../api/page.js";
import { isSystemTrace } from "../logic/selection.js";
import { worded } from "../logic/words.js";
import { openDialog } from "../ui/dialog.js";
import { element } from "../ui/dom.js";
import { definitionList } from "../ui/widgets.js";

/** @import { Trace } from "../api/types.js" */

/** Keys are written in square brackets. */
const topics = () => ({
  Move: [
    ["Zoom at the pointer", "[W] [S], [Ctrl] or [⌘] with the wheel, pinch"],
    ["Pan", "[A] [D], drag"],
    ["Zoom to the selection", "[F], double-click"],
    ["Reset the zoom", "[0]"],
    ["Change the tab", page.isOffline ? "[1] to [3]" : "[1] to [5]"],
  ],
  Select: [
    ["Select; clear", "Click; [Esc]"],
    [worded("Caller, callee, neighbours", "Parent, child, neighbours"), "[↑] [↓] [←] [→]"],
    ["Open or close a row", "[Enter]"],
    ["Focus, merge, collapse, drop", page.isOffline ? "" : "Right-click"],
    ["Search", "[/] or [Ctrl] [F]"],
    ["Next, previous match", "[Enter], [Shift] [Enter]"],
    ["Copy the name", "[Ctrl] [C]"],
    ["Undo", "The browser’s Back"],
  ],
  Marks: [
    ["+5", worded("Framework frames folded into one row", "")],
    ["A pointed end", "Cut off by the start or end of the recording"],
    ["Fine stripes on red", "Blocked: waiting, parked or asleep"],
    ["Wide stripes", worded("Assumed time, after a thread’s last record", "")],
    ["A pale box without a name", `${worded("Calls", "Sections")} too narrow to show; zoom in`],
  ],
});

/** @param {string} text */
function withKeys(text) {
  return text
    .split(/\[(.+?)\]/)
    .map((part, index) => (index % 2 ? element("kbd", {}, part) : part));
}

function systemTopic() {
  return [
    element("h3", {}, "Launches and frames"),
    definitionList([
      ["Select its time range", "Click"],
      ["Next, previous late frame", withKeys("[N], [P]")],
      ["A thin band in the timeline", "The thread’s state; point at it for the time"],
    ]),
  ];
}

/** @param {Trace} trace */
export function showHelp(trace) {
  const sections = Object.entries(topics()).flatMap(([title, rows]) => [
    element("h3", {}, title),
    definitionList(rows.map(([what, how]) => [what, how && withKeys(how)])),
  ]);
  if (isSystemTrace(trace) && !page.isOffline) sections.unshift(...systemTopic());
  const dialog = openDialog("Keys and mouse", sections);
  dialog.classList.add("help");
  dialog.focus();
}
