// The form in which a writer marks steps as expected or fixed.

import { page } from "../api/page.js";
import { requestJson } from "../api/request.js";
import { counted } from "../logic/format.js";
import { field, openForm } from "../ui/dialog.js";
import { element } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

/** @import { StepSize } from "../api/trend-types.js" */

const STATUSES = [
  ["open", "Open", "Someone still has to look."],
  ["expected", "Expected", "The new level is accepted."],
  ["fixed", "Fixed", "Its cause has been removed."],
];

/**
 * @param {StepSize[]} steps
 * @param {"status" | "comment"} name
 * @returns {string | null} Null if they differ.
 */
function common(steps, name) {
  const values = new Set(steps.map((step) => step[name] ?? ""));
  return values.size === 1 ? [...values][0] : null;
}

/**
 * Only what the user changes is sent, so that a colleague's change to the other field stays.
 * @param {StepSize[]} steps
 * @param {string} subject Says which steps they are.
 * @param {() => void} onChanged Also called if only some could be changed.
 */
export function askToTriage(steps, subject, onChanged) {
  const before = { status: common(steps, "status"), comment: common(steps, "comment") ?? "" };
  const radios = STATUSES.map(([value]) => {
    const checked = value === before.status;
    return element("input", { type: "radio", name: "status", value, checked, autofocus: checked });
  });
  const choices = STATUSES.map(([, text, hint], i) =>
    element("label", { class: "row" }, radios[i], text, element("span", { class: "muted" }, hint)),
  );
  const comment = element("input", { value: before.comment, placeholder: "Why, or a ticket" });
  openForm({
    title: steps.length > 1 ? `Mark ${counted(steps.length, "step")}` : "Mark this step",
    action: "Save",
    content: [
      element("p", {}, subject),
      element("div", { class: "statuses", role: "radiogroup", "aria-label": "Status" }, choices),
      field("Comment", comment),
    ],
    async submit() {
      const status = radios.find((radio) => radio.checked)?.value ?? null;
      const body = {
        ...(status !== before.status && { status }),
        ...(comment.value.trim() !== before.comment && { comment: comment.value.trim() }),
      };
      if (!Object.keys(body).length) return;
      try {
        for (const { id } of steps)
          await requestJson(`${page.base}/api/v1/steps/${id}`, { method: "PATCH", body });
      } finally {
        // The form closes first, so that the focus goes back to a button that still exists.
        setTimeout(onChanged);
      }
      toast(body.status ? `${counted(steps.length, "step")} marked as ${status}` : "Comment saved");
    },
  });
}
