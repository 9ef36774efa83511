// Asks before something stored is deleted.

import { page } from "../api/page.js";
import { requestJson } from "../api/request.js";
import { openForm } from "./dialog.js";
import { element } from "./dom.js";

/**
 * @param {{ kind: "trace" | "profile", id: string, title: string }} stored
 * @param {() => void} onDeleted
 */
export function askToDelete({ kind, id, title }, onDeleted) {
  const warning = `“${title}” will be removed from the server, and links to it will stop working.`;
  openForm({
    title: `Delete this ${kind}?`,
    action: "Delete",
    destructive: true,
    content: [element("p", {}, warning)],
    async submit() {
      await requestJson(`${page.base}/api/v1/${kind}s/${id}`, { method: "DELETE" });
      onDeleted();
    },
  });
}
