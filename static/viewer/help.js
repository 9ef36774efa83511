// The help overlay.

import { openDialog } from "../ui/dialog.js";
import { element } from "../ui/dom.js";

/** Keys stand in square brackets. */
const SECTIONS = {
  Move: [
    ["Zoom at the pointer", "[W] [S], [Ctrl] or [⌘] with the wheel, pinch"],
    ["Pan", "[A] [D], drag"],
    ["Zoom to the selection", "[F], double-click"],
    ["Reset the zoom", "[0]"],
    ["Change the tab", "[1] to [5]"],
  ],
  Select: [
    ["Select; clear", "Click; [Esc]"],
    ["Caller, callee, neighbours", "[↑] [↓] [←] [→]"],
    ["Open or close a row", "[Enter]"],
    ["Focus, merge, collapse, drop", "Right-click"],
    ["Search", "[/] or [Ctrl] [F]"],
    ["Next, previous match", "[Enter], [Shift] [Enter]"],
    ["Copy the name", "[Ctrl] [C]"],
    ["Undo", "The browser’s Back"],
  ],
  Marks: [
    ["+5", "Framework frames folded into one row"],
    ["A pointed end", "Cut off by the start or end of the recording"],
    ["Fine stripes on red", "Blocked: waiting, parked or asleep"],
    ["Wide stripes", "Assumed time, after a thread’s last record"],
    ["A pale box without a name", "Calls too narrow to show; zoom in"],
  ],
};

/** @param {string} text */
function withKeys(text) {
  return text
    .split(/\[(.+?)\]/)
    .map((part, index) => (index % 2 ? element("kbd", {}, part) : part));
}

export function showHelp() {
  const sections = Object.entries(SECTIONS).flatMap(([title, rows]) => [
    element("h3", {}, title),
    element(
      "dl",
      { class: "facts" },
      rows.flatMap(([what, how]) => [element("dt", {}, what), element("dd", {}, withKeys(how))]),
    ),
  ]);
  const dialog = openDialog("Keys and mouse", sections);
  dialog.classList.add("help");
  dialog.focus();
}
