// The top of the comparison page: the verdict, what explains it, and the runs that it rests on.

import { page } from "../api/page.js";
import { changeOf } from "../logic/changes.js";
import { counted } from "../logic/format.js";
import { methodId, splitName } from "../logic/names.js";
import { CLOCK_LABELS } from "../logic/selection.js";
import { element } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { methodLine } from "../views/method-parts.js";
import { MEASURE_LABELS, SIDES, SIDE_LABELS, changeText, dots, fromTo } from "./parts.js";

/** @import { Comparison, Measure, Side } from "../api/answer-types.js" */

const LOOKS = /** @type {const} */ ({
  regressed: ["Regressed", "warning"],
  "no regression": ["No regression", "check"],
  inconclusive: ["Inconclusive", "help"],
});

/**
 * @param {Comparison} comparison
 * @param {(method: string) => void} onPick
 */
export function verdictSection(comparison, onPick) {
  const [title, symbol] = LOOKS[comparison.verdict];
  const causes = comparison.causes.map((cause) => {
    const change = changeOf(cause, cause.measure);
    return element(
      "li",
      {},
      element(
        "button",
        { class: "link", title: "Show in the flame graph", onclick: () => onPick(methodId(cause)) },
        methodLine(cause),
      ),
      element(
        "p",
        {},
        `${MEASURE_LABELS[cause.measure]} ${fromTo(change)} `,
        changeText(change),
        cause.app_caller &&
          element(
            "span",
            { class: "muted", title: cause.app_caller },
            ` below ${splitName(cause.app_caller).short}`,
          ),
      ),
    );
  });
  return element(
    "section",
    { class: "verdict", "data-verdict": comparison.verdict, "aria-label": "Verdict" },
    element("h2", {}, icon(symbol), title),
    element("p", {}, comparison.reason),
    causes.length > 0 && element("ul", { class: "causes", "aria-label": "Causes" }, causes),
  );
}

/** @param {Comparison} comparison */
export function runsSection(comparison) {
  /** @type {(measure: Measure, label: string) => HTMLElement[]} */
  const overall = (measure, label) => {
    const change = changeOf(comparison, measure);
    return [
      element("dt", {}, label),
      element(
        "dd",
        { class: "overall" },
        element("span", {}, `${fromTo(change)} `, changeText(change)),
        dots(change),
      ),
    ];
  };
  return element(
    "section",
    { class: "runs", "aria-label": "Runs" },
    element(
      "dl",
      {},
      SIDES.flatMap((side) => runList(comparison, side)),
      comparison.calls && overall("calls", "Calls"),
      overall("total", `${CLOCK_LABELS[comparison.clock]} time`),
    ),
    element(
      "p",
      { class: "muted" },
      `Medians of ${comparison.mode} runs, without idle time.`,
      comparison.calls && " Tracing every call inflates the times.",
    ),
  );
}

/**
 * @param {Comparison} comparison
 * @param {Side} side
 */
function runList(comparison, side) {
  const links = comparison[side].map(({ id, name }) =>
    element("a", { class: "badge clipped", href: `${page.base}/t/${id}`, title: name }, name),
  );
  return [
    element(
      "dt",
      { title: counted(links.length, "run") },
      element("span", { class: `dot ${side}` }),
      SIDE_LABELS[side],
    ),
    element("dd", { class: "run-links" }, links),
  ];
}

/** @param {Comparison} comparison */
export function runWarnings(comparison) {
  return SIDES.flatMap((side) =>
    comparison[side].flatMap(({ name, warnings }) =>
      warnings.map(({ message }) =>
        element(
          "p",
          { class: "notice row" },
          icon("warning"),
          `${name}, of the ${side}: ${message}`,
        ),
      ),
    ),
  );
}
