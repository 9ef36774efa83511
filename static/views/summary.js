// The Summary tab: findings, where the time went, what kind of trace this is and what was repaired.

import { Loader } from "../api/loader.js";
import { CATEGORY_LABELS, categoryShares } from "../logic/categories.js";
import { counted, formatCount, formatDuration, formatSize } from "../logic/format.js";
import { CLOCK_LABELS, describeScope } from "../logic/selection.js";
import { labelTexts } from "../logic/trace-labels.js";
import { element, fill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { findingList, findingsParams, startupTable } from "./findings.js";
import { swatch, timeCells } from "./method-parts.js";
import { Status } from "./status.js";
import { loadTotals } from "./totals.js";

/** @import { FlameReply, Trace } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<string, string>} */
const MODE_MEANINGS = {
  sampled:
    "The stacks were sampled. Times are estimates, short calls can be missing, and calls cannot be counted.",
  instrumented:
    "Every call was recorded. Counts are exact, but recording inflates times, most of all for short methods.",
  unknown: "There are too few records to tell whether this trace was sampled or instrumented.",
};

/** @param {Session} session */
export function createView(session) {
  return new SummaryView(session);
}

class SummaryView {
  #session;
  #status;
  #loader = new Loader();
  #page = element("div", { class: "summary", tabindex: 0 });
  #categories = element("div");
  #findings = element("div", { class: "finding-list" });
  #startup = element("div");

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#status = new Status(session);
    this.element = element("div", {}, this.#page, this.#status.element);
  }

  update() {
    const session = this.#session;
    const { trace } = session;
    const properties = Object.entries(trace.properties);
    fill(
      this.#page,
      element("div", {}, warningsSection(trace), section("Findings", this.#findings)),
      element(
        "div",
        {},
        section("Start-up", this.#startup),
        section("Time by category", this.#categories),
        recordingSection(trace),
        fileSection(trace),
        properties.length > 0 && section("Properties", facts(properties)),
      ),
    );
    this.#status.load(
      this.#loader,
      session.query,
      (signal) =>
        Promise.all([
          loadTotals(session, signal),
          session.client.query("findings", findingsParams(session), signal),
        ]),
      ([totals, findings]) => {
        fill(this.#findings, findingList(session, findings));
        fill(this.#startup, startupTable(session, findings));
        fill(
          this.#categories,
          element("p", { class: "muted" }, describeScope(trace, session.state)),
          categoryTable(totals),
        );
      },
    );
  }

  leave() {
    this.#loader.cancel();
  }
}

/**
 * @param {string} title
 * @param {...Child} content
 */
function section(title, ...content) {
  return element("section", { "aria-label": title }, element("h2", {}, title), content);
}

/** @param {[string, string | null][]} entries Those without a value are left out. */
function facts(entries) {
  const items = entries.flatMap(([name, value]) =>
    value ? [element("dt", {}, name), element("dd", {}, value)] : [],
  );
  return element("dl", { class: "facts" }, items);
}

/** @param {Trace} trace */
function warningsSection({ warnings }) {
  const items = warnings.map(({ message }) =>
    element("li", { class: "notice" }, icon("warning"), message),
  );
  return items.length > 0 && section("Warnings", element("ul", { class: "warnings" }, items));
}

/** @param {Trace} trace */
function describeMapping({ mapping_result: result }) {
  return (
    result && `${formatCount(result.resolved)} of ${counted(result.methods, "method")} resolved`
  );
}

/** @param {Trace} trace */
function recordingSection(trace) {
  return section(
    "Recording",
    element("p", {}, MODE_MEANINGS[trace.mode]),
    facts([
      ["Mode", trace.mode],
      ["Evidence", trace.mode_evidence],
      ["Interval", trace.interval_ns ? `about ${formatDuration(trace.interval_ns)}` : null],
      ["Duration", formatDuration(trace.duration_ns)],
      ["Clocks", trace.clocks.map((clock) => CLOCK_LABELS[clock]).join(" and ")],
      ["Records", `${formatCount(trace.records)} in ${counted(trace.threads.length, "thread")}`],
      [trace.app ? "App" : "App (guessed)", trace.app_packages.join(", ") || "none found"],
      ["Mapping", describeMapping(trace)],
      ["Warnings", trace.warnings.length ? null : "none"],
    ]),
  );
}

/** @param {Trace} trace */
function fileSection(trace) {
  return section(
    "File",
    facts([
      ["Name", trace.file_name],
      ["Size", formatSize(trace.size_bytes)],
      ["Layout", trace.layout],
      [
        "Uploaded",
        new Date(trace.uploaded_at).toLocaleString(undefined, {
          dateStyle: "medium",
          timeStyle: "short",
        }),
      ],
      ["Labels", labelTexts(trace.labels).join(", ")],
      ["ID", trace.id],
    ]),
  );
}

/** @param {FlameReply} totals */
function categoryTable({ categories }) {
  const { shares, totalNs } = categoryShares(categories);
  const rows = shares
    .filter(({ ns }) => ns)
    .sort((a, b) => b.ns - a.ns)
    .map(({ name, ns }) => {
      const bar = swatch(name);
      bar.style.width = `${(100 * ns) / totalNs}%`;
      return element(
        "tr",
        {},
        element("th", { scope: "row" }, CATEGORY_LABELS[name]),
        timeCells(ns, totalNs),
        element("td", { class: "wide" }, bar),
      );
    });
  return rows.length
    ? element("table", { class: "category-table" }, rows)
    : element("p", {}, "No time in this selection.");
}
