// Lists the app's heaviest methods under the chart, where most frames are too narrow for a name.

import { Loader } from "../api/loader.js";
import { formatDuration } from "../logic/format.js";
import { methodId } from "../logic/names.js";
import { NO_SELECTION } from "../logic/state.js";
import { showsSections, worded } from "../logic/words.js";
import { element, fill } from "../ui/dom.js";
import { methodLine } from "../views/method-parts.js";
import { shareNote } from "../views/set-parts.js";
import { loadHeaviest } from "../views/totals.js";

/** @import { MethodRow } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

const COUNT = 5;

/**
 * @param {Session} session
 * @param {HTMLElement} place
 */
export function mountHeaviest(session, place) {
  const loader = new Loader();

  /** @param {MethodRow} method */
  function item(method) {
    const onclick = () => session.update({ ...NO_SELECTION, method: methodId(method) });
    const title = worded("Its own time, with the library code that it calls", "Its self time");
    const time = element("span", { class: "muted", title }, formatDuration(method.self_ns));
    return element(
      "li",
      {},
      element("button", { class: "quiet", onclick }, methodLine(method), time, shareNote(session, method)),
    );
  }

  session.subscribe(() => {
    if (session.state.tab !== "flame" && session.state.tab !== "timeline") return;
    loader.load(
      session.query,
      (signal) => loadHeaviest(session, showsSections() ? [] : ["app"], COUNT, signal),
      (methods) =>
        fill(
          place,
          methods.length > 0 && [
            element("li", { class: "muted" }, "Heaviest"),
            ...methods.map(item),
          ],
        ),
      () => fill(place),
    );
  });
}
