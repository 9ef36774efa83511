// Chooses an R8 or ProGuard mapping: none, a stored one, or a file to store.

import { page } from "../api/page.js";
import { requestJson } from "../api/request.js";
import { sendUpload } from "../api/upload.js";
import { formatSize } from "../logic/format.js";
import { element } from "./dom.js";

/** @import { Artifact } from "../api/types.js" */

const NEW_FILE = "file";

/** @param {Artifact} mapping */
function describe({ id, file_name, size_bytes, uploaded_at }) {
  const day = new Date(uploaded_at).toLocaleDateString(undefined, { dateStyle: "medium" });
  return `${file_name ?? "mapping"} · ${formatSize(size_bytes)} · ${day} · ${id.slice(0, 8)}`;
}

export class MappingField {
  #url = `${page.base}/api/v1/mappings`;
  #newFile = element("option", { value: NEW_FILE }, "Upload a file…");
  #select = element("select", {}, element("option", { value: "" }, "None"), this.#newFile);
  #chooser = element("input", { type: "file", hidden: true, "aria-label": "Mapping file" });
  #progress = element("progress", { max: 1, hidden: true, "aria-label": "Mapping upload" });

  /** @param {string | null} currentId */
  constructor(currentId) {
    if (currentId) this.#optionFor(currentId).selected = true;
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

  /** Lists the newest stored mappings. Without them the field still works, so a failure is quiet. */
  async load() {
    const reply = await requestJson(this.#url).catch(() => ({ mappings: [] }));
    for (const mapping of reply.mappings) this.#optionFor(mapping.id).text = describe(mapping);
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
    const known = [...this.#select.options].find(({ value }) => value === id);
    const option = known ?? element("option", { value: id }, id.slice(0, 8));
    if (!known) this.#newFile.before(option);
    return option;
  }
}
