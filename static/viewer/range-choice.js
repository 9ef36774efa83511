// The dialog that chooses a set's time range. A set has no tracks to drag over.

import { parseDuration } from "../logic/state.js";
import { field, openForm } from "../ui/dialog.js";
import { element } from "../ui/dom.js";

/** @import { Session } from "../views/session.js" */

/**
 * @param {number | null} ns
 * @param {string} placeholder
 */
function timeInput(ns, placeholder) {
  const value = ns === null ? "" : ns >= 1e9 ? `${ns / 1e9} s` : `${ns / 1e6} ms`;
  return element("input", { value, placeholder, autocapitalize: "off", autocomplete: "off" });
}

/**
 * @param {HTMLInputElement} input
 * @returns {number | null} Null if it is empty.
 */
function readNs({ value }) {
  const text = value.trim();
  const ns = parseDuration(text.toLowerCase());
  if (text && (ns === null || !Number.isSafeInteger(ns)))
    throw new Error(`“${text}” is not a time. Give a number and its unit, such as 200 ms or 1.5 s.`);
  return ns;
}

/** @param {Session} session */
export function chooseRange(session) {
  const from = timeInput(session.state.fromNs, "The start");
  const to = timeInput(session.state.toNs, "The end");
  openForm({
    title: "Choose a time range",
    action: "Show the range",
    content: [
      element("p", { class: "muted" }, "Times such as 200 ms or 1.5 s, from the start of each trace."),
      field("From", from),
      field("To", to),
    ],
    async submit() {
      const [fromNs, toNs] = [readNs(from) || null, readNs(to)];
      if (toNs !== null && toNs <= (fromNs ?? 0)) throw new Error("The range must end after it starts.");
      session.update({ fromNs, toNs });
    },
  });
}
