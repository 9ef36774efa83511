// The page at /p/ID: what a compilation profile holds.

import { fileTitle } from "../api/files.js";
import { page } from "../api/page.js";
import { profileUrl } from "../api/profiles.js";
import { requestJson } from "../api/request.js";
import { groupOf, profileKind, readItem } from "../logic/profile-items.js";
import { askToDelete } from "../ui/delete.js";
import { applyTheme, byId, download, element, fill, iconButton } from "../ui/dom.js";
import { editFile } from "../ui/edit-file.js";
import { barMenuButton } from "../ui/menu.js";
import { whileOpening } from "../views/status.js";
import { mountIcicle } from "./icicle.js";
import { mountLists } from "./lists.js";
import { summaryOf } from "./summary.js";
import { View } from "./view.js";

/** @import { Contents, Profile } from "../api/profiles.js" */

const id = document.body.dataset.profile ?? "";
const params = new URLSearchParams(location.search);
const naming = [...params].filter(([name]) => name === "apk" || name === "mapping");

/** @param {Contents} contents */
function downloads({ named, methods }) {
  /** @type {(label: string, hint: string, url: string) => import("../ui/menu.js").MenuItem} */
  const item = (label, hint, url) => ({ label, hint, run: () => download(url) });
  const rules = (/** @type {string} */ names) =>
    profileUrl(id, "rules", [...naming, ["names", names]]);
  return [
    ...(named ? [item("Rules", "A baseline-prof.txt", rules("original"))] : []),
    ...(methods.some((method) => method.dex_name)
      ? [item("Rules with shrunk names", "As the DEX files have them", rules("dex"))]
      : []),
    item("Original file", "As it was uploaded", profileUrl(id, "original")),
  ];
}

/**
 * @param {Profile} profile
 * @param {Contents} contents
 */
function start(profile, contents) {
  fill(
    byId("badges"),
    profileKind(profile).map((text) => element("span", { class: "badge" }, text)),
  );
  fill(
    byId("controls"),
    barMenuButton("download", "Download", () => downloads(contents)),
    page.canWrite &&
      iconButton("edit", "Edit title, labels and mapping", () =>
        editFile(profile, () => location.reload()),
      ),
    page.canWrite &&
      iconButton("trash", "Delete", () =>
        askToDelete({ ...profile, title: fileTitle(profile) }, () =>
          location.assign(`${page.base}/`),
        ),
      ),
  );
  fill(byId("summary"), summaryOf(profile, contents));

  const keys = profile.dex.map(({ key }) => key);
  const methods = contents.methods.map((listed) => ({
    ...readItem(listed, "Method", keys),
    listed,
    group: groupOf(listed.flags),
  }));
  const classes = contents.classes.map((listed) => ({
    ...readItem(listed, "Class", keys),
    listed,
  }));
  const view = new View();
  if (methods.length) mountIcicle(view, byId("packages"), methods, contents.named);
  if (methods.length || classes.length)
    mountLists(view, byId("lists"), { methods, classes, keys, flagNames: contents.flag_names });
}

applyTheme(params.get("theme"));
const replies = await whileOpening(
  byId("opening"),
  Promise.all([requestJson(profileUrl(id)), requestJson(profileUrl(id, "contents", naming))]),
);
if (replies) start(...replies);
