// The one input for labels: those already entered as chips, and a box that suggests stored ones.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { messageOf, requestJson, withParams } from "../api/request.js";
import { addLabels, splitLabels } from "../logic/trace-labels.js";
import { element, fill, iconButton } from "./dom.js";

const MAX_SUGGESTIONS = 20;

let inputCount = 0;

export class LabelInput {
  #labels;
  #allowsBareKeys;
  #onChange;
  #loader = new Loader();
  #chips = element("span", { class: "label-chips" });
  #problem = element("p", { class: "error", role: "alert" });
  #suggestions;
  #box;

  /**
   * @param {object} options
   * @param {string} options.name Shown above it.
   * @param {string[]} [options.labels] Each is `key=value`, and stays exactly as it is.
   * @param {string} [options.placeholder]
   * @param {boolean} [options.allowsBareKeys] For a filter, where a key alone means any value.
   * @param {(labels: string[]) => void} [options.onChange] A chip has come or gone.
   */
  constructor({ name, labels = [], placeholder = "key=value", allowsBareKeys = false, onChange }) {
    const id = `labels-${++inputCount}`;
    this.#labels = labels;
    this.#allowsBareKeys = allowsBareKeys;
    this.#onChange = onChange;
    this.#suggestions = element("datalist", { id: `${id}-suggestions` });
    this.#box = element("input", {
      id,
      placeholder,
      list: this.#suggestions.id,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      onfocus: () => this.#suggest(),
      oninput: (event) => this.#onInput(event),
      onkeydown: (event) => this.#onKey(event),
      onpaste: (event) => this.#onPaste(event),
    });
    /** @type {HTMLElement} */
    this.element = element(
      "div",
      { class: "field" },
      element("label", { for: id }, name),
      element("div", { class: "label-input" }, this.#chips, this.#box, this.#suggestions),
      this.#problem,
    );
    this.#showChips();
  }

  /**
   * The labels, including any that are still in the box.
   * @throws {Error} If those are malformed.
   */
  read() {
    const labels = addLabels(this.#labels, this.#box.value, this.#allowsBareKeys);
    if (this.#box.value) this.#change(labels, "");
    return labels;
  }

  /** @param {string[]} labels Replace the chips, without a call of `onChange`. */
  show(labels) {
    this.#labels = labels;
    this.#showChips();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const last = this.#labels.at(-1);
    if (event.key === "Enter" && this.#box.value.trim() && !event.isComposing) {
      event.preventDefault();
      this.#enter();
    } else if (event.key === "Backspace" && !this.#box.value && last && !event.repeat) {
      event.preventDefault();
      this.#edit(last);
    }
  }

  /** @param {InputEvent} event */
  #onInput({ inputType }) {
    this.#problem.textContent = "";
    // Chromium gives no type for a chosen suggestion.
    if (!inputType || inputType === "insertReplacementText") this.#enter();
    else this.#suggest();
  }

  /**
   * The box would turn line ends into spaces.
   * @param {ClipboardEvent} event
   */
  #onPaste(event) {
    const text = event.clipboardData?.getData("text") ?? "";
    if (!/[\r\n]/.test(text)) return;
    event.preventDefault();
    this.#box.value += splitLabels(text).join(", ");
    this.#enter();
  }

  /** Turns the text into chips, or else says why not and returns false. */
  #enter() {
    try {
      this.read();
      return true;
    } catch (error) {
      this.#problem.textContent = messageOf(error);
      return false;
    }
  }

  /** @param {string} label Goes back into the box. */
  #edit(label) {
    if (this.#enter()) this.#remove(label, label);
  }

  /** @param {string} label */
  #remove(label, text = this.#box.value) {
    const others = this.#labels.filter((other) => other !== label);
    this.#change(others, text);
    this.#box.focus();
  }

  /**
   * @param {string[]} labels
   * @param {string} text For the box.
   */
  #change(labels, text) {
    this.#labels = labels;
    this.#box.value = text;
    this.#problem.textContent = "";
    this.#showChips();
    this.#suggest();
    this.#onChange?.(labels);
  }

  #showChips() {
    const chips = this.#labels.map((label) => {
      const text = { type: "button", class: "clipped", title: `Change ${label}`, tabindex: -1 };
      return element(
        "span",
        { class: "badge" },
        element("button", { ...text, onclick: () => this.#edit(label) }, label),
        iconButton("close", `Remove ${label}`, () => this.#remove(label)),
      );
    });
    fill(this.#chips, chips);
  }

  /** Without suggestions the input still works, so a failure is quiet. */
  #suggest() {
    const url = withParams(`${page.base}/api/v1/labels`, [
      ["q", this.#box.value.trim()],
      ["limit", MAX_SUGGESTIONS],
    ]);
    this.#loader.load(
      [url, this.#labels],
      (signal) => requestJson(url, { signal }),
      (/** @type {{ labels: string[] }} */ reply) => {
        const unused = reply.labels.filter((label) => !this.#labels.includes(label));
        fill(
          this.#suggestions,
          unused.map((value) => element("option", { value })),
        );
      },
    );
  }
}
