// The top bar's title, badges and clock switch.

import { page } from "../api/page.js";
import { counted, formatDuration } from "../logic/format.js";
import { CLOCK_LABELS, availableClocks, isSystemTrace, selectedClock } from "../logic/selection.js";
import { NO_SELECTION, toParams } from "../logic/state.js";
import { showsSections } from "../logic/words.js";
import { element, fill, iconButton } from "../ui/dom.js";
import { editFile } from "../ui/edit-file.js";
import { icon } from "../ui/icons.js";
import { appMenu, sourceSwitch } from "./app-choice.js";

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
 * Its own, or else the one that its labels give it.
 * @param {Trace} trace
 */
function appliedMapping({ mapping, mapping_by_labels }) {
  return mapping ?? mapping_by_labels?.id ?? null;
}

/**
 * Takes the names that another mapping has replaced out of the view.
 * @param {Session} session
 */
async function forgetOldNames(session) {
  const { transforms, overrides } = session.state;
  /** @param {string} transform */
  const stillApplies = async (transform) => {
    const method = transform.slice(transform.indexOf(":") + 1);
    const params = toParams({ method, thread: "all", limit: 1 }).concat(overrides);
    return (await session.client.query("method", params).catch(() => null))?.method;
  };
  const applies = await Promise.all(transforms.map(stillApplies));
  session.update({
    ...NO_SELECTION,
    transforms: transforms.filter((_, index) => applies[index]),
    search: "",
    openKeys: [],
  });
}

/**
 * @param {Session} session
 * @param {HTMLElement} title
 * @param {HTMLElement} badges
 */
export function mountTitle(session, title, badges) {
  const onclick = () => session.update({ tab: "summary" });

  /** @param {Trace} saved */
  async function onSaved(saved) {
    const hasNewNames = appliedMapping(saved) !== appliedMapping(session.trace);
    if (hasNewNames) await forgetOldNames(session);
    // A new app package or mapping changes the categories, and so the numbers in every view.
    if (saved.app !== session.trace.app || hasNewNames) location.reload();
    // The rest of the reply is about the stored app and the default source, which may not be shown.
    const { title, labels, pinned, mapping, mapping_by_labels } = saved;
    session.trace = { ...session.trace, title, labels, pinned, mapping, mapping_by_labels };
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
        !trace.set &&
        iconButton("edit", "Edit title, labels and mapping", () => editFile(trace, onSaved), {
          "data-focus": "edit",
        }),
      isSystemTrace(trace) && [appMenu(session), sourceSwitch(session)],
      !showsSections() &&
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
  session.subscribe(() => {
    const selected = selectedClock(session.trace, session.state);
    for (const { clock, button } of buttons)
      button.setAttribute("aria-pressed", String(clock === selected));
  });
  return group;
}
