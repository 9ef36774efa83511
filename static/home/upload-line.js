// One file's line on the page, and its upload.

import { page } from "../api/page.js";
import { messageOf } from "../api/request.js";
import { sendUpload } from "../api/upload.js";
import { formatSize } from "../logic/format.js";
import { element, fill, iconButton } from "../ui/dom.js";

/** @import { Params } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */

export class UploadLine {
  #controller = new AbortController();
  #progress = element("progress", { max: 1, value: 0, "aria-label": "Upload progress" });
  #state = element("div", { class: "upload-state muted" }, "Waiting");

  /** @param {File} file */
  constructor(file) {
    this.file = file;
    const name = element("strong", { class: "clipped", title: file.name }, file.name);
    const remove = iconButton("close", `Cancel or dismiss ${file.name}`, () => {
      this.#controller.abort();
      this.element.remove();
    });
    /** @type {HTMLElement} */
    this.element = element("li", { class: "card" }, name, this.#state, remove, this.#progress);
  }

  /**
   * Resolves with null if it failed, which the line then says.
   * @param {"trace" | "mapping"} kind The server tells other kinds of file from traces itself.
   * @param {Params} fields
   */
  async send(kind, fields) {
    const form = new FormData();
    for (const [name, value] of fields) form.append(name, String(value));
    form.append(kind, this.file);
    try {
      // A browser would send it all before hearing the refusal.
      if (this.file.size > page.maxUploadBytes) {
        throw new Error(
          `This file has ${formatSize(this.file.size)}, and the server takes at most ${formatSize(page.maxUploadBytes)}. Gzip it, or ask the server’s operator for a higher limit.`,
        );
      }
      return await sendUpload(
        `${page.base}/api/v1/${kind}s`,
        form,
        (share) => this.#showProgress(share),
        this.#controller.signal,
      );
    } catch (error) {
      this.say([element("span", { class: "error", role: "alert" }, messageOf(error))]);
      return null;
    } finally {
      this.#progress.remove();
    }
  }

  /** @param {Child[]} content */
  say(content) {
    fill(this.#state, content);
  }

  /** @param {number} share */
  #showProgress(share) {
    this.#progress.value = share;
    this.#state.textContent =
      share < 1
        ? `${Math.floor(100 * share)}% of ${formatSize(this.file.size)}`
        : "Reading the file…";
  }
}
