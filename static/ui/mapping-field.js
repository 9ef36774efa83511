// Chooses an R8 or ProGuard mapping: none, a stored one, or a file to store.

import { listAll } from "../api/lists.js";
import { page } from "../api/page.js";
import { sendUpload } from "../api/upload.js";
import { formatDay, formatSize } from "../logic/format.js";
import { describeMappingByLabels, labelSetText, labelSetTexts } from "../logic/trace-labels.js";
import { element } from "./dom.js";

/** @import { Mapping, MappingByLabels } from "../api/types.js" */

const NEW_FILE = "file";

/** @param {Mapping} mapping */
function describe({ id, title, file_name, labels, other_labels = [], size_bytes, uploaded_at }) {
  const name = title ?? file_name ?? "mapping";
  const sets = [labelSetText(labels), ...labelSetTexts(other_labels)].filter(Boolean).join(", or ");
  return [name, sets, formatSize(size_bytes), formatDay(uploaded_at), id.slice(0, 8)].filter(Boolean).join(" · ");
}

export class MappingField {
  #url = `${page.base}/api/v1/mappings`;
  #newFile = element("option", { value: NEW_FILE }, "Upload a file…");
  #none = element("option", { value: "" }, "None");
  #select = element("select", {}, this.#none, this.#newFile);
  /** @type {Map<string, HTMLOptionElement>} */
  #stored = new Map();
  #chooser = element("input", { type: "file", hidden: true, "aria-label": "Mapping file" });
  #progress = element("progress", { max: 1, hidden: true, "aria-label": "Mapping upload" });

  /** @param {{ mapping?: string | null, mapping_by_labels?: MappingByLabels | null }} file */
  constructor({ mapping, mapping_by_labels }) {
    if (mapping) this.#optionFor(mapping).selected = true;
    if (mapping_by_labels) this.#none.text = describeMappingByLabels(mapping_by_labels);
    this.#select.onchange = () => (this.#chooser.hidden = this.#select.value !== NEW_FILE);
    /** @type {HTMLElement} */
    this.element = element(
      "div",
      { class: "field" },
      element("label", { class: "field" }, "R8 or ProGuard mapping", this.#select),
      this.#chooser,
      this.#progress,
    );
  }

  /** Lists the stored mappings. Without them the field still works, so a failure is quiet. */
  async load() {
    for (const mapping of await listAll("mappings").catch(() => []))
      this.#optionFor(mapping.id).text = describe(mapping);
  }

  /** @returns {Promise<string | null>} The chosen mapping's id, once a chosen file is stored. */
  async resolve() {
    if (this.#select.value !== NEW_FILE) return this.#select.value || null;
    const file = this.#chooser.files?.[0];
    if (!file) throw new Error("Choose the mapping’s file, or None.");
    const form = new FormData();
    form.append("mapping", file);
    this.#progress.hidden = false;
    try {
      const { reply } = await sendUpload(
        this.#url,
        form,
        (share) => (this.#progress.value = share),
      );
      const option = this.#optionFor(reply.id);
      option.text = describe(reply);
      option.selected = this.#chooser.hidden = true;
      return reply.id;
    } finally {
      this.#progress.hidden = true;
    }
  }

  /** @param {string} id */
  #optionFor(id) {
    const known = this.#stored.get(id);
    const option = known ?? element("option", { value: id }, id.slice(0, 8));
    if (!known) this.#select.append(option);
    this.#stored.set(id, option);
    return option;
  }
}
