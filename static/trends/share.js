// The Share and Export menus of /trends.

import { page } from "../api/page.js";
import { requestBytes, withParams } from "../api/request.js";
import { requestText, trendsUrl } from "../api/trends.js";
import { embedCode } from "../logic/markdown.js";
import { labelChanges } from "../logic/trace-labels.js";
import { copyText } from "../ui/clipboard.js";
import { field, openForm } from "../ui/dialog.js";
import { element } from "../ui/dom.js";
import { openLinkList } from "../ui/link-list.js";
import { barMenuButton } from "../ui/menu.js";
import { lifetimeField, signatureParams, whoWillSee } from "../ui/signed-link.js";
import { chosen, paramsNamed, shownParams } from "./address.js";

/** @import { Params } from "../api/types.js" */
/** @import { MenuItem } from "../ui/menu.js" */

const EXPORTS = [
  ["csv", "CSV", "A row for each build, for a spreadsheet or Grafana"],
  ["json", "JSON", "Every run and step, for scripts"],
  ["markdown", "Markdown", "The steps and latest values, for a report"],
  ["svg", "SVG picture", "For a ticket or a slide"],
];

/** @type {[text: string, format: string | null][]} */
const EMBEDS = [
  ["An iframe, with tooltips and links", null],
  ["The address of an SVG picture", "svg"],
  ["The address of the JSON", "json"],
  ["The address of the CSV", "csv"],
];

/** @param {string} format */
function formatParams(format) {
  /** @type {Params} */
  const params = [["format", format]];
  return params.concat(format === "svg" ? paramsNamed("theme") : []);
}

/**
 * It is fetched first, since a browser keeps a download's failure from the page.
 * @param {string} format
 */
async function saveAs(format) {
  const bytes = await requestBytes(trendsUrl([...shownParams(), ...formatParams(format)]));
  const href = URL.createObjectURL(new Blob([bytes]));
  element("a", { href, download: `trends.${format === "markdown" ? "md" : format}` }).click();
  URL.revokeObjectURL(href);
}

export function exportButton() {
  return barMenuButton("download", "Export", () =>
    EXPORTS.map(([format, label, hint]) => ({ label, hint, run: () => saveAs(format) })),
  );
}

/**
 * The filters that a signature covers. A search is not among them.
 * @returns {Params}
 */
function embeddedParams() {
  return shownParams().filter(([name]) => name !== "q" && name !== "stopped");
}

/** @param {Params} params */
function linkTarget(params) {
  const named = params.filter(([name]) => ["series", "benchmark", "metric", "method"].includes(name));
  const labels = params.filter(([name]) => name === "label").map(([, text]) => String(text));
  return { ...Object.fromEntries(named), ...(labels.length && { labels: labelChanges({}, labels) }) };
}

/**
 * @param {string} title
 * @param {boolean} isPlain Copies the frame's address alone, for a person instead of a dashboard.
 */
function offerSignedLink(title, isPlain) {
  const params = embeddedParams();
  const filters = params.filter(([name]) => name !== "since" && name !== "until");
  if (page.needsToken && !filters.length)
    throw new Error(
      "Open a series or choose a benchmark, metric, project, branch or device first. Otherwise the link would show every result on this server.",
    );
  const texts = filters.map(([name, value]) => (name === "label" ? `${value}` : `${name}=${value}`));
  const what = chosen("series")
    ? "this series"
    : `every series${texts.length ? ` with ${new Intl.ListFormat("en").format(texts)}` : ""}`;
  const audience = `${whoWillSee()} the values, build names, labels, steps and causes of ${what}, at all times, including builds that others upload later.`;
  const isWider = params.length < shownParams().length;
  const kind = element("select", {}, EMBEDS.map(([text]) => element("option", {}, text)));
  const lifetime = lifetimeField(isPlain ? "7d" : "");
  openForm({
    title: isPlain ? "Copy a public link" : "Embed in a dashboard",
    action: "Copy",
    content: [
      element("p", {}, audience),
      isWider && element("p", { class: "notice" }, "The search and “stopped” do not apply to it."),
      !isPlain && field("Copy", kind),
      lifetime.element,
    ],
    async submit() {
      const note = chosen("series") ? title : texts.join(", ");
      const target = { trends: linkTarget(params), expires_in: lifetime.chosen(), note };
      const signed = [...params, ...(await signatureParams(target))];
      const [, format] = EMBEDS[kind.selectedIndex];
      if (format) {
        const url = withParams(`${page.publicUrl}/api/v1/trends`, [...signed, ...formatParams(format)]);
        return copyText(url, "Address");
      }
      const url = withParams(`${page.publicUrl}/embed/trends`, [...signed, ...paramsNamed("theme")]);
      return isPlain ? copyText(url, "Link") : copyText(embedCode(url, title), "Embed code");
    },
  });
}

/** @param {() => string} title Of what the page shows. */
export function shareButton(title) {
  return barMenuButton("link", "Share", () => {
    /** @type {MenuItem[]} */
    const items = [
      {
        label: "Copy link",
        hint: page.needsToken ? "To exactly this view. It needs a sign-in" : "To exactly this view",
        run: () => copyText(`${page.publicUrl}/trends${location.search}`, "Link"),
      },
      {
        label: "Copy as Markdown",
        hint: "The steps and the latest values",
        run: async () => copyText(await requestText(shownParams(), "markdown"), "Markdown"),
      },
    ];
    // Signing a link needs write access.
    const canSign = page.canWrite && page.needsToken;
    if (canSign)
      items.push({
        label: "Copy a public link…",
        hint: "Opens without a sign-in, until it expires",
        run: () => offerSignedLink(title(), true),
      });
    if (page.canWrite)
      items.push({
        label: "Embed…",
        hint: "A chart or its numbers, always with the newest build",
        run: () => offerSignedLink(title(), false),
      });
    if (canSign)
      items.push({ label: "Public links…", hint: "See them all, or end one", run: openLinkList });
    return items;
  });
}
