// The card that shows how far the merge is for which the page waits.

import { counted, formatCount } from "../logic/format.js";
import { element } from "../ui/dom.js";

/** @import { Progress } from "../api/set-client.js" */

/** @param {Progress | null} progress Null removes the card. */
export function showMergeProgress(progress) {
  document.querySelector(".merge-progress")?.remove();
  if (!progress) return;
  const { done, total } = progress;
  document.body.append(
    element(
      "div",
      { class: "card status-card merge-progress" },
      element("p", {}, `Merging: ${formatCount(done)} of ${counted(total, "trace")} read`),
      element("progress", { value: done, max: total, "aria-label": "Merging" }),
      element("p", { class: "muted" }, "It stops if you leave this page."),
    ),
  );
}
