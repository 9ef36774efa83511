// The dialog that leads from a set to its comparison with another, such as the next version's.

import { listAll } from "../api/lists.js";
import { page } from "../api/page.js";
import { withParams } from "../api/request.js";
import { MAX_RUNS } from "../compare/choice.js";
import { toParams } from "../logic/state.js";
import { listedIds, valuesOf } from "../logic/trace-set.js";
import { field, openForm } from "../ui/dialog.js";
import { element, fill } from "../ui/dom.js";
import { LabelInput } from "../ui/label-input.js";

/** @import { TraceSet } from "../api/set-types.js" */
/** @import { Params } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

/** How many of a label's other values are offered, on each side of its own. */
const NEIGHBOUR_COUNT = 3;

/** Puts 4.9 before 4.10. */
const inVersionOrder = new Intl.Collator("en", { numeric: true }).compare;

/**
 * The stored values of a label's key that are nearest to its own.
 * @param {string} label
 */
async function neighboursOf(label) {
  const prefix = label.slice(0, label.indexOf("=") + 1);
  if (!prefix) return [];
  // Without suggestions, labels can still be typed.
  const labels = /** @type {string[]} */ (await listAll("labels", [["q", prefix]]).catch(() => []));
  const values = [...new Set([label, ...labels.filter((other) => other.startsWith(prefix))])].sort(inVersionOrder);
  const at = values.indexOf(label);
  return values.slice(Math.max(0, at - NEIGHBOUR_COUNT), at + NEIGHBOUR_COUNT + 1).filter((other) => other !== label);
}

/**
 * @param {string} side
 * @param {Params} choice
 * @returns {Params}
 */
function sideParams(side, choice) {
  const ids = listedIds(choice);
  return ids.length ? [[side, ids.join()]] : choice.map(([name, value]) => [`${side}_${name}`, value]);
}

/**
 * @param {Session} session
 * @param {TraceSet} set
 */
export async function offerComparison({ state }, { choice }) {
  const own = valuesOf(choice, "label");
  const labels = new LabelInput({ name: "Labels of the other traces", labels: own, allowsBareKeys: true });
  const ownWords = valuesOf(choice, "q").join(" ");
  const words = element("input", { value: ownWords });
  const suggestions = element("div", { class: "row suggested-labels" });
  const side = element(
    "select",
    {},
    element("option", { value: "head" }, "Newer: did they get slower?"),
    element("option", { value: "base" }, "Older: did this set get slower?"),
  );
  openForm({
    title: "Compare with other traces",
    action: "Compare",
    content: [
      labels.element,
      suggestions,
      ownWords && field("Their words", words),
      field("The other traces are", side),
    ],
    async submit() {
      const other = labels.read();
      const q = words.value.trim();
      const hasOwnLabels = other.length === own.length && other.every((label) => own.includes(label));
      if ((!other.length && !q) || (hasOwnLabels && q === ownWords))
        throw new Error("Give the other traces a label that differs, such as their version.");
      const { threads, range, fromNs, toNs, clock, overrides } = state;
      const params = [
        ...sideParams(side.value === "head" ? "base" : "head", choice),
        ...sideParams(side.value, toParams({ label: other, q })),
        ...toParams({ runs: MAX_RUNS, thread: threads, range, from_ns: fromNs, to_ns: toNs, clock }),
        ...overrides,
      ];
      location.assign(withParams(`${page.base}/compare`, params));
    },
  });

  /** @type {(label: string, other: string) => HTMLElement} */
  const suggestion = (label, other) => {
    const onclick = () => {
      labels.show(own.map((each) => (each === label ? other : each)));
      side.value = inVersionOrder(other, label) > 0 ? "head" : "base";
    };
    return element("button", { type: "button", class: "badge", onclick }, element("span", { class: "clipped" }, other));
  };
  const lists = await Promise.all(own.map(neighboursOf));
  fill(suggestions, lists.flatMap((others, index) => others.map((other) => suggestion(own[index], other))));
}
