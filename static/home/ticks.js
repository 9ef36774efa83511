// The traces that are ticked in the list for a comparison, and the side that each is on.

import { page } from "../api/page.js";
import { withParams } from "../api/request.js";
import { counted } from "../logic/format.js";
import { byId, element, fill } from "../ui/dom.js";

/** @import { Side } from "../api/answer-types.js" */
/** @import { Entry } from "../api/types.js" */

export class Ticks {
  /** @type {Map<string, { entry: Entry, side: Side }>} They outlast searching and paging. */
  #ticked = new Map();
  /** Once the user has chosen a side, none changes by itself. */
  #isArranged = false;
  #onChange;

  /** @param {() => void} onChange The rows need drawing again. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Entry} entry */
  checkbox(entry) {
    return element("input", {
      type: "checkbox",
      checked: this.#ticked.has(entry.id),
      title: "Tick to compare",
      "aria-label": `Compare ${entry.title}`,
      "data-focus": `tick ${entry.id}`,
      onchange: () => this.#toggle(entry),
    });
  }

  /** @param {Entry} entry */
  sideSwitch({ id, title }) {
    const tick = this.#ticked.get(id);
    if (!tick) return null;
    /** @type {(side: Side, text: string) => HTMLElement} */
    const button = (side, text) => {
      const onclick = () => {
        tick.side = side;
        this.#isArranged = true;
        this.#changed();
      };
      const state = { "aria-pressed": tick.side === side, "data-focus": `${side} ${id}` };
      return element("button", { ...state, onclick }, text);
    };
    return element(
      "div",
      { class: "segmented", role: "group", "aria-label": `Side of ${title}` },
      button("base", "Base"),
      button("head", "Head"),
    );
  }

  /** @param {string} id Of a trace that is gone. */
  forget(id) {
    if (this.#ticked.delete(id)) this.#changed();
  }

  /** @param {Entry} entry */
  #toggle(entry) {
    if (!this.#ticked.delete(entry.id)) this.#ticked.set(entry.id, { entry, side: "head" });
    this.#changed();
  }

  #changed() {
    const ticks = [...this.#ticked.values()].sort((a, b) =>
      a.entry.uploaded_at.localeCompare(b.entry.uploaded_at),
    );
    this.#isArranged &&= ticks.length > 0;
    // The older half is the base.
    if (!this.#isArranged)
      ticks.forEach((tick, index) => (tick.side = index < ticks.length / 2 ? "base" : "head"));
    const [base, head] = ["base", "head"].map((wanted) =>
      ticks.filter(({ side }) => side === wanted).map(({ entry }) => entry.id),
    );
    this.#showBar(base, head);
    this.#onChange();
  }

  /**
   * @param {string[]} base
   * @param {string[]} head
   */
  #showBar(base, head) {
    const bar = byId("ticks");
    const isReady = base.length > 0 && head.length > 0;
    const url = withParams(`${page.base}/compare`, [
      ["base", base.join()],
      ["head", head.join()],
    ]);
    const clear = () => {
      this.#ticked.clear();
      this.#changed();
    };
    bar.hidden = !this.#ticked.size;
    fill(
      bar,
      element(
        "span",
        { role: "status" },
        isReady
          ? `${counted(base.length, "base run")} against ${counted(head.length, "head run")}`
          : `Tick a run for the ${base.length ? "head" : "base"} too`,
      ),
      element("button", { class: "quiet", onclick: clear }, "Clear"),
      element(
        "button",
        { class: "primary", disabled: !isReady, onclick: () => location.assign(url) },
        "Compare",
      ),
    );
  }
}
