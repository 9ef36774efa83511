// For the details pane of a set: how the selected method's time spreads over traces and labels.

import { Loader } from "../api/loader.js";
import { messageOf } from "../api/request.js";
import { formatCount } from "../logic/format.js";
import { queryParams } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { valuesOf } from "../logic/trace-set.js";
import { element, fill, linkButton } from "../ui/dom.js";
import { section } from "../ui/widgets.js";
import { describeShare, spreadCells, spreadHeads } from "../views/set-parts.js";

/** @import { LabelGroup, SetMethodReply, TraceSet } from "../api/set-types.js" */
/** @import { Session } from "../views/session.js" */

const FIRST_GROUP_COUNT = 8;
const MORE_GROUP_COUNT = 100;

/**
 * Unless the user has chosen, it is the device, or else a key that the set's choice leaves open.
 * @param {TraceSet} set
 * @param {string | null} chosen
 */
function labelKey({ choice, label_keys }, chosen) {
  const fixed = valuesOf(choice, "label");
  const open = label_keys.filter((key) => !fixed.some((label) => label.startsWith(`${key}=`)));
  return label_keys.find((key) => key === chosen) ?? open.find((key) => key === "device") ?? open[0] ?? label_keys[0] ?? null;
}

/**
 * A section that keeps itself up to date, or null for one trace.
 * @param {Session} session
 */
export function methodSpread(session) {
  if (!session.trace.set) return null;
  const content = element("div");
  const loader = new Loader();
  let limit = FIRST_GROUP_COUNT;
  let shownSubject = "";

  /**
   * @param {SetMethodReply} reply
   * @param {string[]} keys
   * @param {string | null} by
   */
  function show({ method, trace_count, groups = [], group_count = 0 }, keys, by) {
    if (!method) return fill(content);
    const view = { method: session.state.method };
    const options = keys.map((key) => element("option", { value: key, selected: key === by }, key));
    const select = element("select", { "aria-label": "Break down by", "data-focus": "by" }, options);
    select.addEventListener("change", () => session.update({ by: select.value }));
    /** @param {LabelGroup} group */
    const groupRows = (group) => [
      element(
        "tr",
        { class: "group" },
        element("th", { colspan: 4, scope: "rowgroup" }, group.value ?? `No ${by}`, " ", element("span", { class: "muted" }, `${formatCount(group.traces)} of ${formatCount(group.trace_count)}`)),
      ),
      element("tr", {}, spreadCells(session, group, group.trace_count, view)),
    ];
    const more = () => {
      limit += MORE_GROUP_COUNT;
      update();
    };
    fill(
      content,
      element("p", { class: "hint muted" }, `Total time in ${describeShare(method.traces, trace_count)}`),
      element(
        "table",
        { class: "spreads" },
        element("tr", {}, spreadHeads()),
        element("tr", { class: "all" }, spreadCells(session, method, trace_count, view)),
        by && element("tr", {}, element("td", { colspan: 4, class: "by" }, element("label", { class: "row" }, "By", select))),
        groups.map((group) => element("tbody", {}, groupRows(group))),
      ),
      group_count > groups.length && linkButton(`${formatCount(group_count - groups.length)} more`, more, { "data-focus": "more groups" }),
    );
  }

  function update() {
    const { client, trace, state } = session;
    const { set } = trace;
    if (!state.method || !set) return loader.cancel();
    const subject = queryParams(trace, { ...state, search: "" }).concat([["method", state.method]]);
    // The old numbers go at once, since they would stand under the new selection's name.
    if (String(subject) !== shownSubject) {
      [shownSubject, limit] = [String(subject), FIRST_GROUP_COUNT];
      fill(content);
    }
    const by = labelKey(set, state.by);
    const params = subject.concat(toParams({ by, limit }));
    loader.load(
      params,
      (signal) => /** @type {Promise<any>} */ (client.query("method", params, signal)),
      (reply) => show(reply, set.label_keys, by),
      (error) => fill(content, element("p", { class: "muted" }, messageOf(error))),
    );
  }

  session.subscribe(update);
  return section("Across the traces", content);
}
