// The line on top of a set: its traces, those left out, its threads and range, and a comparison.

import { counted, formatCount } from "../logic/format.js";
import { describeThreads } from "../logic/selection.js";
import { element, fill, linkButton } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { listLink } from "../views/set-parts.js";
import { chooseRange } from "./range-choice.js";
import { offerComparison } from "./set-comparison.js";
import { chooseThreads } from "./thread-choice.js";

/** @import { Session } from "../views/session.js" */

/**
 * @param {Session} session
 * @param {HTMLElement} place
 */
export function mountSetBar(session, place) {
  place.hidden = false;
  place.classList.add("set-bar");
  session.subscribe(() => {
    const { trace, state } = session;
    const { set } = trace;
    if (!set) return;
    const reasons = set.left_out.map(({ count, message }) => `${counted(count, "trace")}: ${message}`);
    const showReasons = () => session.update({ tab: "summary" });
    const onclick = () => chooseThreads(session);
    fill(
      place,
      element("span", {}, "The sum of ", listLink(session, set, counted(set.trace_count, "trace"))),
      set.left_out_count > 0 &&
        element(
          "button",
          { class: "badge warning", title: reasons.join("\n"), "data-focus": "left out", onclick: showReasons },
          icon("warning"),
          `${formatCount(set.left_out_count)} left out`,
        ),
      element(
        "button",
        { class: "quiet app-name", title: "Choose threads", "data-focus": "threads", onclick },
        element("span", { class: "clipped" }, `Threads: ${describeThreads(trace, state)}`),
        icon("chevron"),
      ),
      element(
        "button",
        { class: "quiet app-name", "data-focus": "range", onclick: () => chooseRange(session) },
        "Time range",
        icon("chevron"),
      ),
      set.choice.length > 0 &&
        linkButton("Compare with…", () => offerComparison(session, set), { "data-focus": "compare" }),
    );
  });
}
