// Takes files by drop or by choice, and uploads them one after another.

import { messageOf, requestJson } from "../api/request.js";
import { sendUpload } from "../api/upload.js";
import { counted, formatSize } from "../logic/format.js";
import { labelTexts, parseLabels } from "../logic/trace-labels.js";
import { byId, element, fill, iconButton } from "../ui/dom.js";
import { page } from "../ui/page.js";
import { attempt } from "../ui/toast.js";

/** @import { Trace } from "../api/types.js" */

/** @param {string} id */
function input(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {Trace} trace */
function viewerUrl({ id }) {
  return `${page.base}/t/${id}`;
}

/** One file's line on the page, and its upload. */
class Upload {
  #file;
  #form = new FormData();
  #controller = new AbortController();
  #progress = element("progress", { max: 1, value: 0, "aria-label": "Upload progress" });
  #state = element("span", { class: "upload-state muted" }, "Waiting");

  /**
   * @param {File} file
   * @param {string} title
   * @param {string[]} labels
   */
  constructor(file, title, labels) {
    this.#file = file;
    if (title) this.#form.append("title", title);
    for (const label of labels) this.#form.append("label", label);
    this.#form.append("trace", file);
    const name = element("strong", { class: "clipped", title: file.name }, file.name);
    const remove = iconButton("close", `Cancel or dismiss ${file.name}`, () => {
      this.#controller.abort();
      this.element.remove();
    });
    /** @type {HTMLElement} */
    this.element = element("li", { class: "card" }, name, this.#state, remove, this.#progress);
  }

  /** @returns {Promise<Trace | null>} Null if it failed, which its line then says. */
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
      const { trace, isNew } = await sendUpload(
        url,
        this.#form,
        (share) => this.#showProgress(share),
        this.#controller.signal,
      );
      const warnings = trace.warnings?.length
        ? `, with ${counted(trace.warnings.length, "warning")}`
        : "";
      fill(
        this.#state,
        `${isNew ? "Stored" : "Already here"}${warnings}. `,
        element("a", { href: viewerUrl(trace) }, "Open"),
      );
      return trace;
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

  /** @param {File[]} files */
  function add(files) {
    const labels = labelTexts(parseLabels(input("upload-labels").value.split(",")));
    for (const file of files) {
      const upload = new Upload(file, input("upload-title").value.trim(), labels);
      byId("uploads").append(upload.element);
      queue = queue.then(async () => {
        const trace = await upload.send();
        if (!trace) return;
        onStored();
        // A lone file opens at once. With several, the user may want any of them.
        if (files.length === 1 && !byId("uploads").querySelector("progress"))
          location.assign(viewerUrl(trace));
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
    attempt(async () =>
      location.assign(
        viewerUrl(await requestJson(`${page.base}/api/v1/example`, { method: "POST" })),
      ),
    ),
  );
  watchDrops((files) => attempt(() => add(files)));
}
