// The threads, the range and each transform, in the order in which they narrow the view.

import { describeRange, describeThreads, describeTransform, hasRange } from "../logic/selection.js";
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
   * @param {Partial<State>} goBack Undoes all the later breadcrumbs.
   * @param {Partial<State>} [remove] Undoes only this breadcrumb.
   */
  function crumb(label, goBack, remove) {
    const button = element(
      "button",
      { class: "quiet", title: label, "data-focus": label, onclick: () => session.update(goBack) },
      element("span", { class: "clipped" }, label),
    );
    if (!remove) return [element("span", { class: "crumb" }, button)];
    const close = iconButton("close", `Remove ${label}`, () => session.update(remove), {
      "data-focus": "remove",
    });
    return [icon("chevron"), element("span", { class: "crumb removable" }, button, close)];
  }

  session.subscribe(() => {
    const { trace, state } = session;
    const { transforms } = state;
    const noRange = { fromNs: null, toNs: null };
    fill(
      place,
      crumb(describeThreads(trace, state), { ...noRange, transforms: [] }),
      hasRange(state) && crumb(describeRange(trace, state), { transforms: [] }, noRange),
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
