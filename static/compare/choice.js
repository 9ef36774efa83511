// How the runs are chosen: the form that asks for it, and the words that describe it.

import { page } from "../api/page.js";
import { messageOf } from "../api/request.js";
import { toParams } from "../logic/state.js";
import { element } from "../ui/dom.js";
import { LabelInput } from "../ui/label-input.js";
import { SIDES, SIDE_LABELS } from "./parts.js";

/** @import { Side } from "../api/answer-types.js" */
/** @import { Params } from "../api/types.js" */

/** The most runs that the server allows a side. */
export const MAX_RUNS = 2000;

/** @param {string} name Of a parameter. */
export const isFilterParam = (name) => /^(base|head)_(label|q|since|until)$/.test(name);

/**
 * The side's labels, words and dates in the page's address. It is null if the side lists its runs.
 * @param {Side} side
 */
export function filterLine(side) {
  const params = new URLSearchParams(location.search);
  const [words, since, until] = ["q", "since", "until"].map((name) => params.get(`${side}_${name}`));
  const terms = [
    ...params.getAll(`${side}_label`),
    words && `“${words}”`,
    since && `since ${since}`,
    until && `until ${until}`,
  ].filter(Boolean);
  const codes = terms.map((term) => element("code", {}, term));
  return terms.length ? element("div", { class: "side-filter" }, codes) : null;
}

/** @param {Side} side */
function sideFields(side) {
  const labels = new LabelInput({
    name: `${SIDE_LABELS[side]} labels`,
    placeholder: { base: "version=4.1", head: "version=4.2" }[side],
    allowsBareKeys: true,
  });
  const [since, until] = ["since", "until"].map((name) =>
    element("input", { type: "date", "aria-label": `${SIDE_LABELS[side]} ${name}` }),
  );
  const dates = Object.entries({ Since: since, Until: until }).map(([text, input]) =>
    element("label", { class: "field date" }, element("span", {}, text), input),
  );
  function read() {
    const params = toParams({
      [`${side}_label`]: labels.read(),
      [`${side}_since`]: since.value,
      [`${side}_until`]: until.value,
    });
    if (!params.length) throw new Error("Give each side a label or a date.");
    return params;
  }
  return { element: element("div", { class: "side-fields" }, labels.element, dates), read };
}

/** @param {(params: Params) => void} onChoice */
export function choiceForm(onChoice) {
  const sides = SIDES.map(sideFields);
  const failure = element("p", { class: "error", role: "alert" });
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    try {
      onChoice(sides.flatMap((side) => side.read()));
    } catch (error) {
      failure.textContent = messageOf(error);
    }
  }
  return [
    element("h2", {}, "Is one build slower than another?"),
    element(
      "p",
      {},
      "Tick the runs of both builds in ",
      element("a", { href: `${page.base}/` }, "the list of traces"),
      ", or choose the newest runs or benchmark results by their labels and dates.",
    ),
    element(
      "form",
      { onsubmit },
      sides.map((side) => side.element),
      element("button", { class: "primary" }, "Compare"),
    ),
    failure,
  ];
}
