// The dialog that lists the signed links that work, and ends one.

import { requestDeletion } from "../api/files.js";
import { page } from "../api/page.js";
import { requestJson } from "../api/request.js";
import { formatDateTime } from "../logic/format.js";
import { labelTexts } from "../logic/trace-labels.js";
import { copyText } from "./clipboard.js";
import { openDialog, openForm } from "./dialog.js";
import { element, iconButton, linkButton } from "./dom.js";
import { PagedList } from "./paged-list.js";

/**
 * @typedef {object} Link
 * @property {string} id
 * @property {string} created_at
 * @property {string | null} expires_at
 * @property {string} embed_url
 * @property {string} [trace]
 * @property {{ series?: string, benchmark?: string, metric?: string, method?: string, labels?: Record<string, string> }} [trends]
 * @property {string} [title]
 * @property {string} [note]
 * @property {Record<string, string> | null} [labels]
 */

/** @type {Record<string, string>} */
const SUBJECTS = { latest: "The newest trace", merged: "Merged traces" };

/** @param {Link} link */
function subjectOf({ trace, trends = {}, title, labels }) {
  const { series, benchmark, metric, method } = trends;
  const names = [series && `series ${series.slice(0, 8)}`, benchmark, metric, method];
  const ofTrends = ["Trends", names.filter(Boolean).join(", ")].filter(Boolean).join(" of ");
  const subject = title ?? (trace ? (SUBJECTS[trace] ?? trace.slice(0, 8)) : ofTrends);
  const texts = labelTexts(labels ?? trends.labels ?? {});
  return texts.length ? `${subject} with ${texts.join(", ")}` : subject;
}

/**
 * @param {Link} link
 * @param {() => void} onEnded
 */
function askToEnd(link, onEnded) {
  const warning = `This link to “${subjectOf(link)}” will stop working at once, also where it is embedded.`;
  openForm({
    title: "End this link?",
    action: "End the link",
    destructive: true,
    content: [element("p", {}, warning)],
    async submit() {
      await requestDeletion(`${page.base}/api/v1/links/${link.id}`);
      onEnded();
    },
  });
}

/**
 * @param {Link} link
 * @param {() => void} onEnded
 */
function linkRow(link, onEnded) {
  const name = [subjectOf(link), link.note].filter(Boolean).join(" · ");
  const expiry = link.expires_at ? `expires ${formatDateTime(link.expires_at)}` : "does not expire";
  return element(
    "li",
    {},
    element(
      "div",
      { class: "trace-text" },
      element("strong", {}, name),
      element("p", { class: "muted" }, `Made ${formatDateTime(link.created_at)} · ${expiry}`),
    ),
    iconButton("link", `Copy the link to ${name}`, () => copyText(link.embed_url, "Link")),
    iconButton("trash", `End the link to ${name}`, () => askToEnd(link, onEnded)),
  );
}

/** @param {() => void} onEnded */
function askToEndAll(onEnded) {
  openForm({
    title: "End every link?",
    action: "End every link",
    destructive: true,
    content: [element("p", {}, "Every public link and embed will stop working at once.")],
    submit: () => requestJson(`${page.base}/api/v1/links`, { method: "DELETE" }).then(onEnded),
  });
}

export function openLinkList() {
  /** @type {PagedList<Link>} */
  const list = new PagedList({
    name: "links",
    nothing: "No public link or embed code is listed.",
    row: (link) => linkRow(link, () => list.reload()),
  });
  const audience = element("p", { class: "muted" }, "These work without signing in.");
  const unlisted = element(
    "p",
    { class: "muted" },
    "Links made with artflame 0.1.0 are not listed, and end only with all the others. ",
    linkButton("End every link…", () => askToEndAll(() => list.reload())),
  );
  openDialog("Public links", audience, list.element, unlisted).classList.add("link-list");
  list.reload();
}
