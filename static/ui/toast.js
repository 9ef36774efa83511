// A short message that goes away by itself.

import { messageOf } from "../api/request.js";
import { element } from "./dom.js";

const SHOWN_MS = 2500;
const ERROR_SHOWN_MS = 8000;

const region = document.body.appendChild(element("div", { class: "toasts", role: "status" }));

/**
 * @param {string} message
 * @param {{ failed?: boolean }} [options]
 */
export function toast(message, { failed = false } = {}) {
  const node = element("div", { class: failed ? "toast failed" : "toast" }, message);
  region.replaceChildren(node);
  setTimeout(() => node.remove(), failed ? ERROR_SHOWN_MS : SHOWN_MS);
}

/**
 * Runs what the user asked for, and says so if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error), { failed: true });
  }
}
