// Asks before a compilation profile is deleted.

import { profileUrl } from "../api/profiles.js";
import { requestJson } from "../api/request.js";
import { profileTitle } from "../logic/profile-items.js";
import { openForm } from "./dialog.js";
import { element } from "./dom.js";

/** @import { ListedProfile } from "../api/profiles.js" */

/**
 * @param {ListedProfile} profile
 * @param {() => void} onDeleted
 */
export function deleteProfile(profile, onDeleted) {
  const warning = `“${profileTitle(profile)}” will be removed from the server, and links to it will stop working.`;
  openForm({
    title: "Delete this profile?",
    action: "Delete",
    destructive: true,
    content: [element("p", {}, warning)],
    async submit() {
      await requestJson(profileUrl(profile.id), { method: "DELETE" });
      onDeleted();
    },
  });
}
