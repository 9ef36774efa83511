// The traces that are selected in the list for a comparison, and the side that each is on.

import { page } from "../api/page.js";
import { withParams } from "../api/request.js";
import { SIDES, SIDE_LABELS } from "../compare/parts.js";
import { counted } from "../logic/format.js";
import { byId, element, fill } from "../ui/dom.js";
import { segmented } from "../ui/widgets.js";
import { mergedUrl } from "./merge-link.js";

/** @import { Side } from "../api/answer-types.js" */
/** @import { Entry } from "../api/types.js" */
/** @import { Attributes } from "../ui/dom.js" */

export class CompareSelection {
  /** @type {Map<string, { entry: Entry, side: Side }>} Kept across searches and pages. */
  #selected = new Map();
  /** Once the user has chosen a side, sides are no longer assigned automatically. */
  #hasManualSides = false;
  #onChange;

  /** @param {() => void} onChange The rows need drawing again. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Entry} entry */
  checkbox(entry) {
    return element("input", {
      type: "checkbox",
      checked: this.#selected.has(entry.id),
      title: "Tick to compare",
      "aria-label": `Compare ${entry.title}`,
      "data-focus": `select ${entry.id}`,
      onchange: () => this.#toggle(entry),
    });
  }

  /** @param {Entry} entry */
  sideSwitch({ id, title }) {
    const run = this.#selected.get(id);
    if (!run) return null;
    /** @type {[Side, string, Attributes][]} */
    const choices = SIDES.map((side) => [side, SIDE_LABELS[side], { "data-focus": side + id }]);
    return segmented(`Side of ${title}`, choices, run.side, (side) => {
      run.side = side;
      this.#hasManualSides = true;
      this.#changed();
    });
  }

  /** @param {string} id Of a trace that is gone. */
  forget(id) {
    if (this.#selected.delete(id)) this.#changed();
  }

  /** @param {Entry} entry */
  #toggle(entry) {
    if (!this.#selected.delete(entry.id)) this.#selected.set(entry.id, { entry, side: "head" });
    this.#changed();
  }

  #changed() {
    const runs = [...this.#selected.values()].sort((a, b) =>
      a.entry.recorded_at.localeCompare(b.entry.recorded_at),
    );
    this.#hasManualSides &&= runs.length > 0;
    // The older half is the base.
    if (!this.#hasManualSides)
      runs.forEach((run, index) => (run.side = index < runs.length / 2 ? "base" : "head"));
    const [base, head] = SIDES.map((wanted) =>
      runs.filter(({ side }) => side === wanted).map(({ entry }) => entry.id),
    );
    this.#showBar(base, head);
    this.#onChange();
  }

  /**
   * @param {string[]} base
   * @param {string[]} head
   */
  #showBar(base, head) {
    const bar = byId("selection-bar");
    const isReady = base.length > 0 && head.length > 0;
    const url = withParams(`${page.base}/compare`, [
      ["base", base.join()],
      ["head", head.join()],
    ]);
    const clear = () => {
      this.#selected.clear();
      this.#changed();
    };
    const merge = () => location.assign(mergedUrl({ trace: [...base, ...head].join() }));
    bar.hidden = !this.#selected.size;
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
      this.#selected.size > 1 && element("button", { onclick: merge }, "Merge"),
      element(
        "button",
        { class: "primary", disabled: !isReady, onclick: () => location.assign(url) },
        "Compare",
      ),
    );
  }
}
