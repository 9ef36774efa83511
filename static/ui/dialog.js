// Modal dialogs.

import { messageOf } from "../api/request.js";
import { element, iconButton } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export function openDialog(title, ...content) {
  /** @type {HTMLDialogElement} */
  const dialog = element(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    element("h2", {}, title),
    ...content,
    iconButton("close", "Close", () => dialog.close()),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A form that closes once `submit` succeeds. A failure is shown in it, and what was typed stays.
 * @param {object} form
 * @param {string} form.title
 * @param {Child[]} form.content
 * @param {string} form.action The text of its button.
 * @param {boolean} [form.destructive]
 * @param {() => Promise<void>} form.submit
 */
export function openForm({ title, content, action, destructive, submit }) {
  const failure = element("p", { class: "error", role: "alert" });
  const confirm = element("button", { class: destructive ? "destructive" : "primary" }, action);
  const cancel = element("button", { type: "button", onclick: () => dialog.close() }, "Cancel");

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit();
      dialog.close();
    } catch (error) {
      failure.textContent = messageOf(error);
      confirm.disabled = false;
      // A button loses the focus while it is disabled.
      if (!dialog.contains(document.activeElement)) confirm.focus();
    }
  }

  const buttons = element("div", { class: "row actions" }, cancel, confirm);
  const dialog = openDialog(title, element("form", { onsubmit }, content, failure, buttons));
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return element("label", { class: "field" }, label, control);
}
