// The <iframe> for this view: of this trace, or of the newest one with some of its labels.

import { page } from "../api/page.js";
import { withParams } from "../api/request.js";
import { embedCode } from "../logic/markdown.js";
import { stateParams, toParams } from "../logic/state.js";
import { labelTexts } from "../logic/trace-labels.js";
import { linkTarget, pagePath } from "../logic/trace-set.js";
import { copyText } from "../ui/clipboard.js";
import { openForm } from "../ui/dialog.js";
import { element } from "../ui/dom.js";
import { lifetimeField, signatureParams, whoWillSee } from "../ui/signed-link.js";

/** @import { Session } from "../views/session.js" */

const NEEDS_LABEL =
  "Tick at least one label. Without one, it would show whatever anyone uploads next.";

/** @param {Session} session */
export async function copyEmbedCode({ trace, state }) {
  // Not every set can be signed, but without tokens any can be embedded.
  const signature = page.needsToken ? await signatureParams(linkTarget(trace)) : [];
  const path = pagePath("embed", trace, [...stateParams(state), ...signature]);
  await copyText(embedCode(page.publicUrl + path, trace.title), "Embed code");
}

/**
 * @param {Session["trace"]} trace
 * @param {string[]} selectors Names or ids. An id stays only if its thread has no usable name.
 */
function threadsByName({ threads }, selectors) {
  const names = selectors.map((selector) => {
    const thread = threads.find(({ id }) => String(id) === selector);
    if (thread?.main) return "main";
    return thread && !/^(\d*|all)$/.test(thread.name) ? thread.name : selector;
  });
  return [...new Set(names)];
}

/** @param {Record<string, string>} labels */
function describeAudience(labels) {
  const texts = labelTexts(labels);
  if (!texts.length) return NEEDS_LABEL;
  return `${whoWillSee()} the methods, times, title and labels of the newest trace with ${new Intl.ListFormat("en").format(texts)}, including traces that others upload later.`;
}

/** @param {Session} session */
export function offerNewestEmbedCode({ trace, state }) {
  const audience = element("p", { role: "status" });
  /** @returns {void} */
  function showAudience() {
    audience.textContent = describeAudience(chosenLabels());
  }
  const choices = Object.entries(trace.labels).map((label) => ({
    label,
    box: element("input", { type: "checkbox", checked: true, onchange: showAudience }),
  }));
  const chosenLabels = () =>
    Object.fromEntries(choices.filter(({ box }) => box.checked).map(({ label }) => label));
  const lifetime = lifetimeField();
  showAudience();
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
      audience,
      lifetime.element,
    ],
    async submit() {
      const labels = chosenLabels();
      if (!Object.keys(labels).length) throw new Error("Nothing was copied. Tick a label first.");
      // Times and thread ids mean nothing in another run.
      const threads = threadsByName(trace, state.threads);
      const view = { ...state, threads, fromNs: null, toNs: null, zoom: null, callNs: null };
      const target = { trace: "latest", labels, expires_in: lifetime.chosen() };
      const params = toParams({ label: labelTexts(labels) }).concat(stateParams(view));
      params.push(...(await signatureParams(target)));
      const url = withParams(`${page.publicUrl}/embed/latest`, params);
      await copyText(embedCode(url, "The newest trace"), "Embed code");
    },
  });
}
