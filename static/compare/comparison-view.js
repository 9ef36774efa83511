// A comparison of traces: the verdict, the flame graph and the table, which select together.

import { NO_SELECTION } from "../logic/state.js";
import { useWordsFor } from "../logic/words.js";
import { element, fill } from "../ui/dom.js";
import { chartParams, chartSession, choose, chooseWidths, tableView, urlParams } from "./address.js";
import { DifferenceFlame } from "./flame.js";
import { MethodTable } from "./table.js";
import { runsSection, verdictSection, warningNotices } from "./verdict.js";

/** @import { Comparison } from "../api/answer-types.js" */
/** @import { Params } from "../api/types.js" */

/**
 * @param {HTMLElement} main
 * @param {Comparison} comparison
 * @param {(extra: Params, signal: AbortSignal) => Promise<Comparison>} request For other rows and pictures.
 * @returns The parts that may be loading, and what brings them into step with the URL.
 */
export function showComparison(main, comparison, request) {
  useWordsFor(comparison.source);
  const chart = new DifferenceFlame(comparison, chartSession, request, (widths) =>
    chooseWidths({ widths }),
  );
  const revealSelection = () =>
    chart.findSelection(({ widths, ...place }) =>
      choose({ ...chartParams(place), widths: widths === "head" ? null : widths }, "amend"),
    );
  /** @type {(method: string, byKey?: boolean) => void} */
  const showInFlame = (method, byKey) => {
    chartSession.update({ ...NO_SELECTION, method }, byKey ? "move" : undefined);
    revealSelection();
    if (!byKey) chart.element.scrollIntoView({ block: "nearest" });
  };
  const table = new MethodTable(comparison, { request, choose, onSelect: showInFlame });
  fill(
    main,
    element(
      "div",
      { class: "overview" },
      verdictSection(comparison, showInFlame),
      runsSection(comparison),
    ),
    warningNotices(comparison),
    chart.element,
    table.element,
  );
  const showChoices = () => {
    const params = urlParams();
    const method = params.get("method");
    const lists = /** @type {const} */ (["new", "vanished"]);
    const list = lists.find((each) => each === params.get("list")) ?? "methods";
    chart.show(params.get("widths") === "base" ? "base" : "head");
    table.show({ list, method, ...tableView() });
  };
  showChoices();
  const { method, key, zoom } = chartSession.state;
  if (method && !key && !zoom) revealSelection();
  return { parts: [chart, table], showChoices };
}
