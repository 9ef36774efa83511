// The right-click menu of a method.

import { page } from "../api/page.js";
import { stackText } from "../logic/markdown.js";
import { methodId, splitName } from "../logic/names.js";
import { isAsynchronous } from "../logic/scene.js";
import { TRANSFORMS } from "../logic/selection.js";
import { NO_SELECTION } from "../logic/state.js";
import { worded } from "../logic/words.js";
import { copyText } from "../ui/clipboard.js";
import { openMenu } from "../ui/menu.js";

/** @import { Method } from "../api/types.js" */
/** @import { Picked } from "../logic/scene.js" */
/** @import { MenuItem } from "../ui/menu.js" */
/** @import { Session } from "./session.js" */

/**
 * @param {Session} session
 * @param {string} kind
 * @param {Method} method
 */
export function applyTransform(session, kind, method) {
  const { transforms } = session.state;
  const transform = `${kind}:${methodId(method)}`;
  if (transforms.at(-1) === transform) return;
  const removesIt = kind === "drop" || kind === "merge";
  session.update({ transforms: [...transforms, transform], ...(removesIt && NO_SELECTION) });
}

/**
 * Whether a picked stack runs from callee to caller.
 * @param {Session} session
 */
export function stackIsInverted({ state }) {
  return state.inverted && state.tab !== "timeline";
}

/**
 * @param {Session} session
 * @param {Method} method
 * @param {Picked | null} picked
 * @returns {MenuItem[]}
 */
export function frameMenu(session, method, picked) {
  /** @type {MenuItem[]} */
  const items = [splitName(method.name).short];
  // An embed has no breadcrumbs to undo a transform with, and a file no server to apply one.
  if (!session.embedded && !page.isOffline) {
    const transforms = isAsynchronous(picked) ? [] : Object.entries(TRANSFORMS);
    for (const [kind, { action, hint }] of transforms) {
      const run = () => applyTransform(session, kind, method);
      items.push({ label: worded(...action), hint: worded(...hint), run });
    }
    if (picked?.call) {
      const range = { fromNs: picked.call.leftNs, toNs: picked.call.rightNs };
      items.push({
        label: "Select its time range",
        hint: `Limit every tab to this ${worded("call", "section")}’s time`,
        run: () => session.update(range),
      });
    }
    items.push(null);
  }
  items.push({ label: "Copy name", run: () => copyText(method.name, "Name") });
  if (picked?.stack.length)
    items.push({
      label: "Copy stack",
      run: () => copyText(stackText(picked.stack, stackIsInverted(session)), "Stack"),
    });
  return items;
}

/**
 * @param {Session} session
 * @param {Method} method
 * @param {Picked | null} picked
 * @param {MouseEvent} click
 */
export function openFrameMenu(session, method, picked, { clientX, clientY }) {
  openMenu(frameMenu(session, method, picked), clientX, clientY);
}
