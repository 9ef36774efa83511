// The top of a profile's page: its counts, in total and for each DEX file, and its warnings.

import { counted, formatCount, formatPercent } from "../logic/format.js";
import { element } from "../ui/dom.js";
import { dataTable } from "../ui/widgets.js";

/** @import { Contents, DexEntry, Profile } from "../api/profiles.js" */

const MAX_ENTRIES_SHOWN = 500;
const COUNTS = /** @type {const} */ ([
  ["methods", "Methods"],
  ["hot", "Hot"],
  ["startup", "Startup"],
  ["post_startup", "Post-startup"],
  ["classes", "Classes"],
  ["inline_caches", "Inline caches"],
]);

/** @param {Profile} profile */
function tiles({ total, format }) {
  /** @type {(label: string, count: number, note?: string | false) => HTMLElement} */
  const tile = (label, count, note) =>
    element(
      "div",
      { class: "card" },
      element("dt", {}, label),
      element(
        "dd",
        {},
        element("strong", {}, formatCount(count)),
        note && element("span", { class: "muted" }, note),
      ),
    );
  return element(
    "dl",
    { class: "tiles" },
    COUNTS.map(([name, label]) => {
      if (format === "text" && name === "inline_caches")
        return tile("Rules with wildcards", total.wildcard_rules);
      const isFlag = name === "hot" || name === "startup" || name === "post_startup";
      return tile(
        label,
        total[name],
        isFlag && total.methods > 0 && formatPercent(total[name], total.methods),
      );
    }),
  );
}

/** @param {DexEntry[]} entries */
function entryTable(entries) {
  const heads = [
    element("th", { class: "wide" }, "DEX file"),
    ...["Checksum", "Method ids", ...COUNTS.map(([, label]) => label)].map((label) =>
      element("th", { class: "number" }, label),
    ),
  ];
  const rows = entries.slice(0, MAX_ENTRIES_SHOWN).map((entry) =>
    element(
      "tr",
      {},
      element("td", {}, entry.key),
      element("td", { class: "number muted" }, element("code", {}, entry.checksum)),
      element(
        "td",
        { class: "number muted", "data-label": "Method ids" },
        entry.method_ids === null ? "–" : formatCount(entry.method_ids),
      ),
      COUNTS.map(([name, label]) =>
        element("td", { class: "number", "data-label": label }, formatCount(entry[name])),
      ),
    ),
  );
  const rest = entries.length - rows.length;
  return element(
    "div",
    { class: "card entries", tabindex: 0, role: "group", "aria-label": "DEX files" },
    dataTable(heads, rows),
    rest > 0 &&
      element("p", { class: "grid-footer muted" }, `And ${counted(rest, "more DEX file")}.`),
  );
}

/**
 * A line of those counts that are not zero.
 * @param {string} title
 * @param {Record<string, number>} counts
 */
function breakdown(title, counts) {
  const parts = Object.entries(counts).flatMap(([name, count]) =>
    count ? `${name.replaceAll("_", " ")} ${formatCount(count)}` : [],
  );
  return parts.length > 0 && element("p", { class: "muted" }, `${title}: ${parts.join(" · ")}`);
}

/**
 * @param {Profile} profile
 * @param {Contents} contents
 */
export function summaryOf(profile, { named, warnings }) {
  const notices = warnings.map(({ message }) => message);
  if (!named)
    notices.push(
      "This profile holds indexes, not names. Upload the APK or AAB that it was made for, and the names appear here.",
    );
  return [
    ...notices.map((text) => element("p", { class: "notice" }, text)),
    tiles(profile),
    profile.dex.length > 0 && entryTable(profile.dex),
    breakdown("Inline caches", profile.total.inline_cache_kinds),
    breakdown("Boot flags", profile.total.boot_flags ?? {}),
  ];
}
