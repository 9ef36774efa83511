// One stored file in a list, of any kind.

import { page } from "../api/page.js";
import { formatAge, formatSize } from "../logic/format.js";
import { labelSetTexts, labelTexts } from "../logic/trace-labels.js";
import { askToDelete } from "../ui/delete.js";
import { element, iconButton } from "../ui/dom.js";
import { editFile } from "../ui/edit-file.js";
import { icon } from "../ui/icons.js";

/** @import { ListedProfile } from "../api/profiles.js" */
/** @import { Entry, Mapping, Results } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */

/** @param {{ kind: string, id: string }} file */
export function pageOf({ kind, id }) {
  return `${page.base}/${kind === "profile" ? "p" : "t"}/${id}`;
}

/** @param {string} label */
function plainChip(label) {
  return element("span", { class: "badge" }, element("span", { class: "clipped" }, label));
}

/**
 * @param {Entry | ListedProfile | Mapping | Results} file
 * @param {object} row
 * @param {string} row.title
 * @param {string[]} row.details Its size is added, and its name unless the title has that.
 * @param {(label: string) => Child} [row.chip] Shows one of its labels.
 * @param {Child[]} [row.controls] One for the start of the row, and one for after the labels.
 * @param {() => void} row.onEdited
 * @param {() => void} row.onDeleted
 */
export function fileRow(
  file,
  { title, details, chip = plainChip, controls = [], onEdited, onDeleted },
) {
  const recorded = new Date(file.recorded_at);
  const link = ["trace", "profile"].includes(file.kind)
    ? element("a", { href: pageOf(file) }, title)
    : element("strong", {}, title);
  const pinned = { class: "row muted", role: "img", title: "Pinned", "aria-label": "Pinned" };
  const time = { datetime: file.recorded_at, title: recorded.toLocaleString() };
  const name = !title.includes(file.file_name ?? "") && file.file_name;
  const summary = [...details, formatSize(file.size_bytes)].filter(Boolean).join(" · ");
  const otherSets = file.kind === "mapping" ? labelSetTexts(file.other_labels ?? []) : [];
  const chips = [...labelTexts(file.labels).map(chip), ...otherSets.map((set) => plainChip(`or ${set}`))];
  const edit = () => editFile(file, onEdited, onDeleted);
  return element(
    "li",
    {},
    controls[0],
    element(
      "div",
      { class: "trace-text" },
      element("div", { class: "row" }, link, file.pinned && element("span", pinned, icon("pin"))),
      element("p", { class: "muted" }, summary, name && [" · ", element("span", {}, name)]),
    ),
    element("div", { class: "row trace-labels" }, chips),
    controls[1],
    element("time", { class: "muted number", ...time }, formatAge(recorded, new Date())),
    page.canWrite && [
      iconButton("edit", `Edit ${title}`, edit, { "data-focus": file.id }),
      iconButton("trash", `Delete ${title}`, () => askToDelete({ ...file, title }, onDeleted)),
    ],
  );
}
