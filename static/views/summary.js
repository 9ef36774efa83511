// The Summary tab: findings, where the time went, what kind of trace this is and what was repaired.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { CATEGORY_LABELS, categoryShares } from "../logic/categories.js";
import { counted, formatCount, formatDateTime, formatDuration, formatSize } from "../logic/format.js";
import { CLOCK_LABELS, describeScope, isSystemTrace, shownApp } from "../logic/selection.js";
import { labelTexts } from "../logic/trace-labels.js";
import { showsSections, worded } from "../logic/words.js";
import { element, fill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { definitionList, section } from "../ui/widgets.js";
import { findingList, findingsParams, startupTable, systemLists } from "./findings.js";
import { swatch, timeCells } from "./method-parts.js";
import { choiceList, noteList, spreadFindingList, spreadStartupTable } from "./set-summary.js";
import { Status } from "./status.js";
import { loadTotals } from "./totals.js";

/** @import { FindingsReply } from "../api/answer-types.js" */
/** @import { SetFindingsReply } from "../api/set-types.js" */
/** @import { FlameReply, Trace } from "../api/types.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<string, string>} */
const MODE_MEANINGS = {
  sampled:
    "The stacks were sampled. Times are estimates, short calls can be missing, and calls cannot be counted.",
  instrumented:
    "Every call was recorded. Counts are exact, but recording inflates times, most of all for short methods.",
  unknown: "There are too few records to tell whether this trace was sampled or instrumented.",
};

const SECTIONS_MEANING =
  "These are one app’s sections in a system trace. Code that writes no section shows only as the self time of the section around it.";

/** @param {Session} session */
export function createView(session) {
  return new SummaryView(session);
}

class SummaryView {
  #session;
  #status;
  #loader = new Loader();
  #page = element("div", { class: "summary", tabindex: 0 });
  /** @type {number | null} Where the user was. The browser forgets that while another tab is shown. */
  #leftAtPx = null;
  #categories = element("div");
  #findings = element("div", { class: "finding-list" });
  #startup = element("div");
  #system = element("div", { class: "system-lists" });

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
      element("div", {}, warningSections(session), this.#system, section("Findings", this.#findings)),
      element(
        "div",
        {},
        section("Start-up", this.#startup),
        section("Time by category", this.#categories),
        recordingSection(trace),
        !page.isOffline &&
          (trace.set ? section("Traces", choiceList(session, trace.set)) : fileSection(trace)),
        properties.length > 0 && section("Properties", definitionList(properties)),
      ),
    );
    if (this.#leftAtPx !== null) this.#page.scrollTop = this.#leftAtPx;
    this.#leftAtPx = null;
    this.#status.load(
      this.#loader,
      session.query,
      (signal) =>
        Promise.all([
          loadTotals(session, signal),
          session.client.query("findings", findingsParams(session), signal),
        ]),
      ([totals, findings]) => {
        this.#showFindings(findings);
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
    this.#leftAtPx = this.#page.scrollTop;
  }

  /** @param {FindingsReply | SetFindingsReply} reply */
  #showFindings(reply) {
    const session = this.#session;
    if ("trace_count" in reply) {
      fill(this.#findings, spreadFindingList(session, reply));
      fill(this.#startup, spreadStartupTable(session, reply));
      return;
    }
    fill(this.#findings, findingList(session, reply));
    fill(
      this.#system,
      systemLists(session, reply).map(([title, list]) => section(title, list)),
    );
    fill(this.#startup, startupTable(session, reply));
  }
}

/** @param {Session} session */
function warningSections(session) {
  const { warnings, set } = session.trace;
  if (set)
    return Object.entries({ "Left out": set.left_out, Warnings: set.warnings }).map(
      ([title, notes]) => notes.length > 0 && section(title, noteList(session, notes)),
    );
  const items = warnings.map(({ message }) =>
    element("li", { class: "notice" }, icon("warning"), message),
  );
  return items.length > 0 && section("Warnings", element("ul", { class: "warnings" }, items));
}

/** @param {Trace} trace */
function describeMapping({ mapping_result: result }) {
  return (
    result && `${formatCount(result.resolved)} of ${counted(result.methods, worded("method", "name"))} resolved`
  );
}

/**
 * @param {Trace} trace
 * @returns {[string, string]}
 */
function describeApp(trace) {
  if (trace.set) return ["App", trace.app_packages.join(", ") || "none found"];
  if (isSystemTrace(trace)) return ["App", `${shownApp(trace)}, process ${trace.pids?.join(", ")}`];
  return [trace.app ? "App" : "App (guessed)", trace.app_packages.join(", ") || "none found"];
}

/** @param {Trace} trace */
function recordingSection(trace) {
  const isSystem = isSystemTrace(trace);
  return section(
    "Recording",
    element("p", {}, worded(MODE_MEANINGS[trace.mode], SECTIONS_MEANING)),
    definitionList([
      ["Mode", !isSystem && !showsSections() && trace.mode],
      ["Evidence", !isSystem && trace.mode_evidence],
      ["Sources", isSystem && trace.sources?.join(", ")],
      ["Interval", trace.interval_ns ? `about ${formatDuration(trace.interval_ns)}` : null],
      ["Duration", !trace.set && formatDuration(trace.duration_ns)],
      ["Clocks", trace.clocks.map((clock) => CLOCK_LABELS[clock]).join(" and ")],
      ["Records", `${formatCount(trace.records)} in ${counted(trace.threads.length, "thread")}`],
      describeApp(trace),
      ["Mapping", describeMapping(trace)],
      ["Warnings", trace.warnings.length ? null : "none"],
    ]),
  );
}

/** @param {Trace} trace */
function fileSection(trace) {
  return section(
    "File",
    definitionList([
      ["Name", trace.file_name],
      ["Size", formatSize(trace.size_bytes)],
      ["Layout", trace.layout],
      [
        "Uploaded",
        formatDateTime(trace.uploaded_at),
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
