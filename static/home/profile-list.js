// The stored compilation profiles, in a section that is there only if there are any.

import { page } from "../api/page.js";
import { listProfiles } from "../api/profiles.js";
import { counted, formatAge, formatSize } from "../logic/format.js";
import { profileKind, profileTitle } from "../logic/profile-items.js";
import { askToDelete } from "../ui/delete.js";
import { byId, element, fill, iconButton } from "../ui/dom.js";

/** @import { ListedProfile } from "../api/profiles.js" */

const FIRST_SHOWN = 5;
const MOST_SHOWN = 1000;

/** @param {ListedProfile} profile */
function row(profile) {
  const title = profileTitle(profile);
  const uploaded = new Date(profile.uploaded_at);
  const facts = [
    ...profileKind(profile),
    counted(profile.total.methods, "method"),
    formatSize(profile.size_bytes),
  ];
  return element(
    "li",
    {},
    element(
      "div",
      { class: "trace-text" },
      element(
        "div",
        { class: "row" },
        element("a", { class: "clipped", href: `${page.base}/p/${profile.id}`, title }, title),
      ),
      element("p", { class: "muted clipped" }, facts.join(" · ")),
    ),
    element(
      "time",
      { class: "muted number", datetime: profile.uploaded_at, title: uploaded.toLocaleString() },
      formatAge(uploaded, new Date()),
    ),
    page.canWrite &&
      iconButton("trash", `Delete ${title}`, () =>
        askToDelete({ kind: "profile", id: profile.id, title }, () => showProfiles()),
      ),
  );
}

export async function showProfiles(limit = FIRST_SHOWN) {
  // The list of traces reports a server that does not answer.
  const reply = await listProfiles(limit).catch(() => null);
  if (!reply) return;
  const more = element("button", { onclick: () => showProfiles(MOST_SHOWN) }, "Show older");
  byId("profiles").hidden = !reply.total;
  fill(
    byId("profiles"),
    reply.total > 0 && [
      element("div", { class: "section-head" }, element("h2", {}, "Compilation profiles")),
      element("ul", { class: "card traces" }, reply.profiles.map(row)),
      element("div", { class: "pages" }, limit < Math.min(reply.total, MOST_SHOWN) && more),
    ],
  );
}
