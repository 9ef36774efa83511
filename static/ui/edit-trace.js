// The dialog that changes a stored trace.

import { page } from "../api/page.js";
import { requestJson } from "../api/request.js";
import { labelChanges, labelTexts, parseLabels } from "../logic/trace-labels.js";
import { field, openForm } from "./dialog.js";
import { element } from "./dom.js";
import { MappingField } from "./mapping-field.js";

/** @import { Entry, Trace } from "../api/types.js" */

/**
 * @param {Entry} entry
 * @param {(trace: Trace) => void} onSaved
 */
export function editTrace(entry, onSaved) {
  const title = element("input", { value: entry.title, required: true });
  const labels = element(
    "textarea",
    { rows: 3, placeholder: "branch=main" },
    labelTexts(entry.labels).join("\n"),
  );
  const app = element("input", {
    value: entry.app,
    placeholder: entry.app ? "" : entry.app_packages.join(","),
  });
  const mapping = new MappingField(entry.mapping);
  mapping.load();
  const pinned = element("input", { type: "checkbox", checked: entry.pinned });
  openForm({
    title: "Edit trace",
    action: "Save",
    content: [
      field("Title", title),
      field("Labels, one key=value a line", labels),
      field("The app’s packages, if the guess is wrong", app),
      mapping.element,
      element("label", { class: "row" }, pinned, "Pinned: never removed automatically"),
    ],
    async submit() {
      const mappingId = await mapping.resolve();
      const body = {
        ...(mappingId !== entry.mapping && { mapping: mappingId }),
        title: title.value,
        labels: labelChanges(entry.labels, parseLabels(labels.value.split("\n"))),
        app: app.value.replaceAll(" ", "") || null,
        pinned: pinned.checked,
      };
      onSaved(
        await requestJson(`${page.base}/api/v1/traces/${entry.id}`, { method: "PATCH", body }),
      );
    },
  });
}
