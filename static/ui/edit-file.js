// The dialog that changes a stored file of any kind. It sends only what the user has
// changed, so it never undoes what someone else has set since the page was loaded.

import { fileUrl, isGone } from "../api/files.js";
import { RequestError, requestJson } from "../api/request.js";
import { conflictsOf, fieldName, valuesIn, valueText } from "../logic/file-changes.js";
import { labelChanges, labelSetText, labelTexts } from "../logic/trace-labels.js";
import { field, openForm } from "./dialog.js";
import { element } from "./dom.js";
import { LabelInput } from "./label-input.js";
import { MappingField } from "./mapping-field.js";

/** @import { ListedProfile } from "../api/profiles.js" */
/** @import { Difference, Entry, Fields, Mapping, Results } from "../api/types.js" */
/** @import { Changes } from "../logic/file-changes.js" */

/** @param {Difference[]} conflicts */
function conflictMessage(conflicts) {
  const changes = conflicts.map(
    ({ field, stored }) => `the ${fieldName(field)} to ${valueText(stored)}`,
  );
  return `Nothing was saved: someone else has changed ${new Intl.ListFormat("en").format(changes)}. Save again to replace that with yours.`;
}

/**
 * @param {Entry | ListedProfile | Mapping | Results} file
 * @param {(saved: any) => void} onSaved Gets the server's reply.
 * @param {() => void} [onGone] Someone else has deleted it.
 */
export function editFile(file, onSaved, onGone) {
  const url = fileUrl(file);
  const title = element("input", { value: file.title, placeholder: file.file_name });
  const labels = new LabelInput({
    name: file.kind === "mapping" ? "Labels: it applies to the traces that have them all" : "Labels",
    labels: labelTexts(file.labels),
  });
  const otherSets = (file.kind === "mapping" ? (file.other_labels ?? []) : []).map((set) => ({
    set,
    box: element("input", { type: "checkbox", checked: true }),
  }));
  const app =
    file.kind === "trace" &&
    element("input", { value: file.app, placeholder: file.app ? "" : file.app_packages.join(",") });
  const mapping = file.mapping !== undefined && new MappingField(file);
  if (mapping) mapping.load();
  const pinned = element("input", { type: "checkbox", checked: file.pinned });

  /** @returns {Promise<Changes>} */
  async function readChanges() {
    const changedLabels = labelChanges(file.labels, labels.read());
    const keptSets = otherSets.filter(({ box }) => box.checked).map(({ set }) => set);
    const mappingId = mapping ? await mapping.resolve() : undefined;
    return {
      ...(title.value !== title.defaultValue && { title: title.value.trim() || null }),
      ...(Object.keys(changedLabels).length > 0 && { labels: changedLabels }),
      ...(keptSets.length < otherSets.length && { other_labels: keptSets }),
      ...(app && app.value !== app.defaultValue && { app: app.value.trim() || null }),
      ...(mappingId !== file.mapping && { mapping: mappingId }),
      ...(pinned.checked !== file.pinned && { pinned: pinned.checked }),
    };
  }

  /** @type {Fields} The stored values that the user knows of, and so may replace. */
  let seen = file;

  async function submit() {
    const changes = await readChanges();
    const body = { ...changes, expected: valuesIn(seen, changes) };
    try {
      onSaved(await requestJson(url, { method: "PATCH", body }));
    } catch (error) {
      if (isGone(error)) onGone?.();
      if (!(error instanceof RequestError && error.code === "edit_conflict")) throw error;
      const current = await requestJson(url);
      const conflicts = conflictsOf(changes, seen, current);
      // Only the values that the message shows become known.
      const shown = valuesIn(current, changes);
      const knownLabels = /** @type {Fields["labels"]} */ ({ ...seen.labels, ...shown.labels });
      seen = { ...seen, ...shown, labels: knownLabels };
      throw conflicts.length ? new Error(conflictMessage(conflicts)) : error;
    }
  }

  openForm({
    title: `Edit ${file.kind}`,
    action: "Save",
    content: [
      field("Title", title),
      labels.element,
      ...otherSets.map(({ set, box }) =>
        element("label", { class: "row" }, box, `Also to those with ${labelSetText(set)}`),
      ),
      app && field("The app’s packages, if the guess is wrong", app),
      mapping && mapping.element,
      element("label", { class: "row" }, pinned, "Pinned: never removed automatically"),
    ],
    submit,
  });
}
