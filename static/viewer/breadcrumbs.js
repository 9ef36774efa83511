// The threads, the range and each transform, in the order in which they narrow the view.

import { formatDuration, formatSpan } from "../logic/format.js";
import { describeThreads, describeTransform, hasRange, selectedRange } from "../logic/selection.js";
import { lengthOf } from "../logic/viewport.js";
import { element, fill, iconButton } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { State } from "../logic/state.js" */
/** @import { Session } from "../views/session.js" */

/**
 * @param {Session} session
 * @param {HTMLElement} place
 */
export function mountBreadcrumbs(session, place) {
  /**
   * @param {string} label
   * @param {Partial<State>} goBack Undoes everything after it.
   * @param {Partial<State>} [remove] Undoes only it.
   */
  function crumb(label, goBack, remove) {
    const button = element(
      "button",
      { class: "quiet", title: label, onclick: () => session.update(goBack) },
      element("span", { class: "clipped" }, label),
    );
    if (!remove) return [element("span", { class: "crumb" }, button)];
    const close = iconButton("close", `Remove ${label}`, () => session.update(remove));
    return [icon("chevron"), element("span", { class: "crumb removable" }, button, close)];
  }

  session.watch(() => {
    const { trace, state } = session;
    const { transforms } = state;
    const range = selectedRange(trace, state);
    const noRange = { fromNs: null, toNs: null };
    fill(
      place,
      crumb(describeThreads(trace, state), { ...noRange, transforms: [] }),
      hasRange(state) &&
        crumb(
          `${formatSpan(range)} (${formatDuration(lengthOf(range))})`,
          { transforms: [] },
          noRange,
        ),
      transforms.flatMap((transform, index) =>
        crumb(
          describeTransform(transform),
          { transforms: transforms.slice(0, index + 1) },
          { transforms: transforms.filter((_, other) => other !== index) },
        ),
      ),
    );
  });
}
