// The top bar's title, badges and clock switch.

import { page } from "../api/page.js";
import { counted, formatDuration } from "../logic/format.js";
import { CLOCK_LABELS, availableClocks, selectedClock } from "../logic/selection.js";
import { element, fill, iconButton } from "../ui/dom.js";
import { editTrace } from "../ui/edit-trace.js";
import { icon } from "../ui/icons.js";

/** @import { Clock, Trace } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

/** @type {Record<string, string>} */
const MODE_LABELS = { sampled: "Sampled", instrumented: "Instrumented", unknown: "Mode unknown" };

/** @type {Record<Clock, string>} */
const CLOCK_HINTS = {
  wall: "Time as the user felt it",
  cpu: "Time on the processor",
  waiting: "Wall time minus CPU time: I/O, locks, and waiting to be scheduled",
};

/**
 * @param {Session} session
 * @param {HTMLElement} title
 * @param {HTMLElement} badges
 */
export function mountTitle(session, title, badges) {
  const onclick = () => session.update({ tab: "summary" });

  /** @param {Trace} saved */
  function onSaved(saved) {
    // Other packages or names mean other categories, and so other numbers everywhere.
    if (saved.app !== session.trace.app || saved.mapping !== session.trace.mapping)
      location.reload();
    session.trace = saved;
    render();
    session.refresh();
  }

  function render() {
    const { trace } = session;
    const interval =
      trace.mode === "sampled" && trace.interval_ns ? `· ${formatDuration(trace.interval_ns)}` : "";
    const warnings = counted(trace.warnings.length, "warning");
    const messages = trace.warnings.map(({ message }) => message).join("\n");
    document.title = `${trace.title} · artflame`;
    title.textContent = title.title = trace.title;
    fill(
      badges,
      page.canWrite &&
        iconButton("edit", "Edit title, labels and mapping", () => editTrace(trace, onSaved), {
          "data-focus": "edit",
        }),
      element(
        "button",
        { class: "badge mode", title: trace.mode_evidence, onclick },
        MODE_LABELS[trace.mode],
        interval && element("span", { class: "interval" }, interval),
      ),
      trace.warnings.length > 0 &&
        element(
          "button",
          { class: "badge warning", title: messages, "aria-label": warnings, onclick },
          icon("warning"),
          element("span", { class: "wide-only" }, warnings),
        ),
    );
  }
  render();
}

/** @param {Session} session */
export function clockSwitch(session) {
  const group = element("div", { class: "segmented", role: "group", "aria-label": "Clock" });
  const available = availableClocks(session.trace);
  const buttons = /** @type {Clock[]} */ (Object.keys(CLOCK_LABELS)).map((clock) => {
    const disabled = !available.includes(clock);
    const title = disabled ? "This trace was recorded with one clock only" : CLOCK_HINTS[clock];
    const onclick = () => session.update({ clock: clock === available[0] ? null : clock });
    return {
      clock,
      button: group.appendChild(
        element("button", { disabled, title, onclick }, CLOCK_LABELS[clock]),
      ),
    };
  });
  session.watch(() => {
    const selected = selectedClock(session.trace, session.state);
    for (const { clock, button } of buttons)
      button.setAttribute("aria-pressed", String(clock === selected));
  });
  return group;
}
