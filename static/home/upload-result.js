// What the line of an uploaded file says once it is stored.

import { page } from "../api/page.js";
import { counted } from "../logic/format.js";
import { element } from "../ui/dom.js";

/** @import { Profile } from "../api/profiles.js" */
/** @import { Archive, Trace } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * @typedef {object} UploadResult
 * @property {Child[]} content
 * @property {string | null} url The one page that it leads to, unless there is something to read first.
 */

/** @param {Trace | Profile} upload */
function viewerUrl({ kind, id }) {
  return `${page.base}/${kind === "profile" ? "p" : "t"}/${id}`;
}

/**
 * @param {Archive} archive
 * @returns {UploadResult}
 */
function archiveResult({ items, skipped, skipped_count }) {
  const taken = items.map((trace) =>
    element("li", {}, element("a", { href: viewerUrl(trace) }, trace.title)),
  );
  const passed = skipped.map(({ name, message }) => element("li", {}, `${name}: ${message}`));
  const passedOver = element("summary", {}, `${counted(skipped_count, "other file")} passed over`);
  return {
    content: [
      `Stored ${counted(items.length, "trace")}.`,
      element("ul", {}, taken),
      skipped_count > 0 && element("details", {}, passedOver, element("ul", {}, passed)),
    ],
    url: items.length === 1 && !skipped_count ? viewerUrl(items[0]) : null,
  };
}

/**
 * @param {Trace | Archive | Profile} reply
 * @param {boolean} isNew
 * @returns {UploadResult}
 */
export function uploadResult(reply, isNew) {
  if (reply.kind === "archive") return archiveResult(reply);
  const count = reply.warnings.length;
  const url = viewerUrl(reply);
  const warnings = count ? `, with ${counted(count, "warning")}` : "";
  return {
    content: [
      `${isNew ? "Stored" : "Already here"}${warnings}. `,
      element("a", { href: url }, "Open"),
    ],
    url,
  };
}
