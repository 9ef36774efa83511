// Takes files by drop or by choice, and uploads them one after another.

import { page } from "../api/page.js";
import { messageOf, requestJson } from "../api/request.js";
import { sendUpload } from "../api/upload.js";
import { formatSize } from "../logic/format.js";
import { labelTexts, parseLabels } from "../logic/trace-labels.js";
import { byId, element, fill, iconButton } from "../ui/dom.js";
import { MappingField } from "../ui/mapping-field.js";
import { attempt } from "../ui/toast.js";
import { uploadResult } from "./upload-result.js";

/** @import { UploadResult } from "./upload-result.js" */

/** @param {string} id */
function input(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** One file's line on the page, and its upload. */
class Upload {
  #file;
  #form = new FormData();
  #controller = new AbortController();
  #progress = element("progress", { max: 1, value: 0, "aria-label": "Upload progress" });
  #state = element("div", { class: "upload-state muted" }, "Waiting");

  /**
   * @param {File} file
   * @param {string} title
   * @param {string[]} labels
   * @param {string | null} mappingId
   */
  constructor(file, title, labels, mappingId) {
    this.#file = file;
    if (title) this.#form.append("title", title);
    for (const label of labels) this.#form.append("label", label);
    if (mappingId) this.#form.append("mapping", mappingId);
    this.#form.append("trace", file);
    const name = element("strong", { class: "clipped", title: file.name }, file.name);
    const remove = iconButton("close", `Cancel or dismiss ${file.name}`, () => {
      this.#controller.abort();
      this.element.remove();
    });
    /** @type {HTMLElement} */
    this.element = element("li", { class: "card" }, name, this.#state, remove, this.#progress);
  }

  /** @returns {Promise<UploadResult | null>} Null if it failed, which its line then says. */
  async send() {
    const { size } = this.#file;
    try {
      // A browser would send it all before hearing the refusal.
      if (size > page.maxUploadBytes) {
        throw new Error(
          `This file has ${formatSize(size)}, and the server takes at most ${formatSize(page.maxUploadBytes)}. Gzip it, or raise --max-upload.`,
        );
      }
      const url = `${page.base}/api/v1/traces`;
      const { reply, isNew } = await sendUpload(
        url,
        this.#form,
        (share) => this.#showProgress(share),
        this.#controller.signal,
      );
      const result = uploadResult(reply, isNew);
      fill(this.#state, result.content);
      return result;
    } catch (error) {
      fill(this.#state, element("span", { class: "error", role: "alert" }, messageOf(error)));
      return null;
    } finally {
      this.#progress.remove();
    }
  }

  /** @param {number} share */
  #showProgress(share) {
    this.#progress.value = share;
    this.#state.textContent =
      share < 1
        ? `${Math.floor(100 * share)}% of ${formatSize(this.#file.size)}`
        : "Reading the trace…";
  }
}

/** @param {(files: File[]) => void} onDrop */
function watchDrops(onDrop) {
  const { classList } = byId("drop-zone");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("over");
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) classList.remove("over");
  });
  addEventListener("drop", (event) => {
    classList.remove("over");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    onDrop([...event.dataTransfer.files]);
  });
}

/** @param {() => void} onStored */
export function mountUploads(onStored) {
  let queue = Promise.resolve();
  const mapping = new MappingField(null);
  byId("upload-options").append(mapping.element);
  byId("upload-options").addEventListener("toggle", () => mapping.load());

  /** @param {File[]} files */
  async function add(files) {
    const labels = labelTexts(parseLabels(input("upload-labels").value.split(",")));
    const mappingId = await mapping.resolve();
    for (const file of files) {
      const upload = new Upload(file, input("upload-title").value.trim(), labels, mappingId);
      byId("uploads").append(upload.element);
      queue = queue.then(async () => {
        const result = await upload.send();
        if (!result) return;
        onStored();
        // A lone file opens at once. With several, the user may want any of them.
        if (result.url && files.length === 1 && !byId("uploads").querySelector("progress"))
          location.assign(result.url);
      });
    }
  }

  const chooser = input("files");
  byId("upload-limit").textContent = formatSize(page.maxUploadBytes);
  byId("choose").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const files = [...(chooser.files ?? [])];
    chooser.value = "";
    attempt(() => add(files));
  });
  byId("example").addEventListener("click", () =>
    attempt(async () => {
      const { id } = await requestJson(`${page.base}/api/v1/example`, { method: "POST" });
      location.assign(`${page.base}/t/${id}`);
    }),
  );
  watchDrops((files) => attempt(() => add(files)));
}
