// Asks before something stored is deleted.

import { fileUrl, isGone } from "../api/files.js";
import { requestJson } from "../api/request.js";
import { openForm } from "./dialog.js";
import { element } from "./dom.js";

/** @type {Record<string, string>} */
const EFFECTS = {
  mapping: "the traces that have it by their labels will lose its names",
  results: "its numbers will leave the trends",
};

/**
 * @param {{ kind: string, id: string, title: string, labels?: Record<string, string> }} stored
 * @param {() => void} onDeleted
 */
export function askToDelete({ kind, id, title, labels }, onDeleted) {
  const numbers = kind === "trace" && labels?.benchmark ? ". Any numbers that it gave will leave the trends" : "";
  const effect = EFFECTS[kind] ?? `links to it will stop working${numbers}`;
  const warning = `“${title}” will be removed from the server, and ${effect}.`;
  openForm({
    title: `Delete this ${kind === "results" ? "result file" : kind}?`,
    action: "Delete",
    destructive: true,
    content: [element("p", {}, warning)],
    async submit() {
      try {
        await requestJson(fileUrl({ kind, id }), { method: "DELETE" });
      } catch (error) {
        // Someone else may have been quicker.
        if (!isGone(error)) throw error;
      }
      onDeleted();
    },
  });
}
