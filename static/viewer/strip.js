// The launches and frames of a system trace, in rows above the thread tracks.

import { formatDuration, formatInstant } from "../logic/format.js";
import { hasRange, selectedRange } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { element } from "../ui/dom.js";

/** @import { FramesReply, LaunchMark, FrameMark } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

/** The server sends one frame for each column: the one that is latest, or else longest. */
const COLUMN_PX = 3;

/** @param {Session} session */
export function loadStrip({ client, state }) {
  const width = Math.ceil(Math.max(innerWidth, 1200) / COLUMN_PX);
  return client.timelinePart("frames", toParams({ width }).concat(state.overrides));
}

/**
 * Selects the next or the previous late frame, if there is one.
 * @param {Session} session
 * @param {1 | -1} step
 * @returns {Promise<boolean>}
 */
export async function stepToLateFrame(session, step) {
  const { client, trace, state } = session;
  const { leftNs, rightNs } = selectedRange(trace, state);
  const [afterNs, beforeNs] = hasRange(state) ? [leftNs + 1, leftNs] : [0, rightNs];
  const params = toParams({ width: 1, from_ns: step > 0 ? afterNs : beforeNs });
  const reply = await client.timelinePart("frames", params.concat(state.overrides));
  const frame = step > 0 ? reply.next_late : reply.previous_late;
  if (frame) session.update({ fromNs: frame.from_ns, toNs: frame.to_ns });
  return frame !== null;
}

/** @param {FrameMark} frame */
function describeFrame({ from_ns, duration_ns, overrun_ns, late }) {
  const start = `${late ? "Late frame" : "Frame"} at ${formatInstant(from_ns, 1e6)}`;
  const overrun = late && overrun_ns && `, ${formatDuration(overrun_ns)} past its deadline`;
  return `${start}: ${formatDuration(duration_ns)}${overrun || ""}`;
}

/**
 * @param {Session} session
 * @param {FramesReply} reply
 */
export function stripRows(session, { launches, frames }) {
  /**
   * @param {number} fromNs
   * @param {number} toNs
   * @param {import("../ui/dom.js").Attributes} attributes
   * @param {string} [text]
   * @param {number} [drawnFromNs] Where the mark starts, if another shows the start of its range.
   */
  function mark(fromNs, toNs, attributes, text, drawnFromNs = fromNs) {
    const onclick = () => session.update({ fromNs, toNs });
    const button = element("button", { ...attributes, onclick }, text && element("span", {}, text));
    button.setAttribute("aria-label", button.title);
    button.style.setProperty("--from", `${(100 * drawnFromNs) / session.trace.duration_ns}%`);
    button.style.width = `${(100 * (toNs - drawnFromNs)) / session.trace.duration_ns}%`;
    return button;
  }

  /** @param {LaunchMark} launch */
  function launchBars({ kind, from_ns, initial_display_ns, full_display_ns }) {
    /** @type {(display: string, toNs: number) => HTMLElement} */
    const bar = (display, toNs) => {
      const length = formatDuration(toNs - from_ns);
      const title = `A ${kind} launch: ${length} to ${display} display`;
      const drawnFromNs = toNs > initial_display_ns ? initial_display_ns : from_ns;
      return mark(from_ns, toNs, { class: `launch ${display}`, title }, length, drawnFromNs);
    };
    const full = full_display_ns === null ? [] : [bar("full", full_display_ns)];
    return [...full, bar("initial", initial_display_ns)];
  }

  /** @param {FrameMark} frame The keyboard has a key for these, so Tab passes them by. */
  const frameMark = (frame) =>
    mark(frame.from_ns, frame.to_ns, {
      class: frame.late ? "frame late" : "frame",
      title: describeFrame(frame),
      tabindex: -1,
    });

  return [
    row("Launches", "", launches.flatMap(launchBars)),
    row("Frames", frames.some(({ late }) => late) ? "N: next late" : "", frames.map(frameMark)),
  ];
}

/**
 * @param {string} name
 * @param {string} hint
 * @param {HTMLElement[]} marks
 */
function row(name, hint, marks) {
  const label = element("span", { class: "track-time" }, hint);
  return (
    marks.length > 0 &&
    element(
      "div",
      { class: "track strip", role: "group", "aria-label": name },
      element("div", { class: "track-name muted" }, name, label),
      element("div", { class: "lane" }, marks),
    )
  );
}
