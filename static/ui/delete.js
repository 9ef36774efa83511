// Asks before something stored is deleted.

import { fileUrl, requestDeletion } from "../api/files.js";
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
      await requestDeletion(fileUrl({ kind, id }));
      onDeleted();
    },
  });
}
