// The search field above a table. Its text reaches the page's URL once the typing pauses.

import { element } from "../ui/dom.js";
import { TypingPause } from "../ui/typing-pause.js";

export class SearchField {
  #pause;

  /**
   * @param {string} label
   * @param {(text: string) => void} onSearch Spaces alone count as no text.
   */
  constructor(label, onSearch) {
    this.#pause = new TypingPause(() => onSearch(this.element.value.trim() && this.element.value));
    const oninput = () => this.#pause.restart();
    this.element = element("input", { type: "search", placeholder: label, "aria-label": label, oninput });
  }

  /** @param {string} text It does not replace what is being typed. */
  show(text) {
    if (!this.#pause.isWaiting) this.element.value = text;
  }

  cancel() {
    this.#pause.cancel();
  }
}
