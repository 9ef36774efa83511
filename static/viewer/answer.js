// The line on top of a system trace: its launch and its late frames, each with its largest cost.

import { counted, formatCount, formatDuration } from "../logic/format.js";
import { element, fill, linkButton } from "../ui/dom.js";
import { attempt, toast } from "../ui/toast.js";
import { linkTo } from "../views/findings.js";
import { isShortcut } from "../views/view-host.js";
import { loadStrip, stepToLateFrame, stripRows } from "./strip.js";

/** @import { FindingsReply, HeavySection } from "../api/answer-types.js" */
/** @import { FramesReply } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

/** @param {string} text */
const strong = (text) => element("strong", {}, text);

/**
 * @param {Session} session
 * @param {HeavySection | null | undefined} cause
 */
function causePart(session, cause) {
  if (!cause) return null;
  const link = linkTo(session, cause, cause.name);
  Object.assign(link, { className: "cause clipped", title: cause.name });
  return [`; ${formatDuration(cause.time_ns)} in `, link];
}

/**
 * @param {Session} session
 * @param {FramesReply} reply
 * @param {FindingsReply | null} findings
 */
function launchPart(session, { launches: [launch], launch_count }, findings) {
  if (!launch) return null;
  const { kind, from_ns: fromNs, initial_display_ns: toNs, full_display_ns: fullNs } = launch;
  const name = launch_count > 1 ? `First of ${launch_count} launches, ${kind}` : `A ${kind} launch`;
  return element(
    "span",
    {},
    linkButton(name, () => session.update({ fromNs, toNs })),
    [": ", strong(formatDuration(toNs - fromNs)), " to initial display"],
    fullNs !== null && [" (", strong(formatDuration(fullNs - fromNs)), " to full)"],
    findings?.launch?.from_ns === fromNs && causePart(session, findings.launch.costs[0]),
  );
}

/**
 * @param {Session} session
 * @param {FramesReply} reply
 * @param {FindingsReply | null} findings
 */
function framesPart(session, { frame_count, late_count, worst_late: worst }, findings) {
  const all = counted(frame_count, "frame");
  if (!worst) return element("span", {}, frame_count ? `${all}, none late` : "No frames recorded");
  const explained = findings?.frames?.worst.find(({ from_ns }) => from_ns === worst.from_ns);
  return element(
    "span",
    {},
    [strong(formatCount(late_count)), ` of ${all} late, and `],
    linkButton("the worst", () => session.update({ fromNs: worst.from_ns, toNs: worst.to_ns })),
    [" took ", strong(formatDuration(worst.duration_ns))],
    causePart(session, explained?.cause),
  );
}

/**
 * The rule that explains the most time, for a trace that has no launch and no late frame.
 * @param {Session} session
 * @param {FindingsReply | null} reply
 */
function costPart(session, reply) {
  const cost = reply?.findings.find(({ longest }) => !longest.length);
  if (!cost) return null;
  const time = strong(formatDuration(cost.time_ns));
  return element("span", {}, "Largest cost: ", linkTo(session, cost, cost.title), ", ", time);
}

/** @param {Session} session */
function listenForLateFrameKeys(session) {
  // Each step starts from the one before, however fast the keys come.
  let steps = Promise.resolve();
  addEventListener("keydown", (event) => {
    const step = /** @type {const} */ ({ n: 1, p: -1 })[event.key.toLowerCase()];
    if (!step || !isShortcut(event) || event.ctrlKey || event.metaKey) return;
    steps = steps.then(() =>
      attempt(async () => {
        if (!(await stepToLateFrame(session, step)))
          toast(`There is no ${step > 0 ? "later" : "earlier"} late frame.`);
      }),
    );
  });
}

/**
 * @param {Session} session
 * @param {HTMLElement} place
 * @param {HTMLElement} strip Among the tracks.
 */
export function mountAnswer(session, place, strip) {
  const all = linkButton("All findings", () => session.update({ tab: "summary" }));
  place.hidden = false;
  listenForLateFrameKeys(session);
  attempt(async () => {
    // The Summary tab reports a failure of the findings.
    const explaining = session.client.query("findings", session.state.overrides).catch(() => null);
    const reply = await loadStrip(session);
    /** @param {FindingsReply | null} findings */
    const show = (findings) =>
      fill(
        place,
        launchPart(session, reply, findings),
        framesPart(session, reply, findings),
        !reply.launch_count && !reply.late_count && costPart(session, findings),
        all,
      );
    fill(strip, stripRows(session, reply));
    show(null);
    show(await explaining);
  });
}
