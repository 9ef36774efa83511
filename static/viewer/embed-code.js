// The <iframe> for this view: of this trace, or of the newest one with some of its labels.

import { page } from "../api/page.js";
import { requestJson, withParams } from "../api/request.js";
import { embedCode } from "../logic/markdown.js";
import { stateParams, toParams } from "../logic/state.js";
import { labelTexts } from "../logic/trace-labels.js";
import { copyText } from "../ui/clipboard.js";
import { openForm } from "../ui/dialog.js";
import { element } from "../ui/dom.js";

/** @import { State } from "../logic/state.js" */
/** @import { Session } from "../views/session.js" */

/**
 * @param {{ trace: string, labels?: Record<string, string> }} target
 * @param {State} state
 * @param {string} title
 */
async function copy(target, state, title) {
  const params = toParams({ label: labelTexts(target.labels ?? {}) }).concat(stateParams(state));
  if (page.needsToken) {
    const link = await requestJson(`${page.base}/api/v1/links`, { method: "POST", body: target });
    params.push(["signature", link.signature]);
  }
  const url = withParams(`${page.publicUrl}/embed/${target.trace}`, params);
  await copyText(embedCode(url, title), "Embed code");
}

/** @param {Session} session */
export function copyEmbedCode({ trace, state }) {
  return copy({ trace: trace.id }, state, trace.title);
}

/** @param {Session} session */
export function offerNewestEmbedCode({ trace, state }) {
  const choices = Object.entries(trace.labels).map((label) => ({
    label,
    box: element("input", { type: "checkbox", checked: true }),
  }));
  openForm({
    title: "Embed the newest trace",
    action: "Copy embed code",
    content: [
      element(
        "p",
        {},
        "It will show the newest upload that has the ticked labels. Untick those that change with every upload.",
      ),
      ...choices.map(({ label, box }) => element("label", { class: "row" }, box, label.join("="))),
    ],
    submit() {
      const labels = Object.fromEntries(
        choices.filter(({ box }) => box.checked).map(({ label }) => label),
      );
      // Times mean nothing in another run.
      const view = { ...state, fromNs: null, toNs: null, zoom: null, callNs: null };
      return copy({ trace: "latest", labels }, view, "The newest trace");
    },
  });
}
