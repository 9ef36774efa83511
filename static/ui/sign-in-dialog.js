// The sign-in form over a page whose session has ended, so that the page keeps its view, whatever
// was typed into it, and its uploads.

import { element } from "./dom.js";

/** @type {Promise<boolean> | null} Requests that fail together share one form. */
let asking = null;

/** @returns {Promise<boolean>} Whether the user has signed in. */
export function askToSignIn() {
  return (asking ??= showForm().finally(() => (asking = null)));
}

/**
 * @param {string} token
 * @returns {Promise<string>} Why it failed, or an empty text.
 */
async function signIn(token) {
  const response = await fetch(`${document.body.dataset.base ?? ""}/sign-in`, {
    method: "POST",
    body: new URLSearchParams({ token }),
    redirect: "manual",
  }).catch(() => null);
  if (response?.type === "opaqueredirect") return "";
  return response?.status === 401
    ? "The server does not know this token."
    : "The server cannot check the token just now. Try again in a few seconds.";
}

/** @returns {Promise<boolean>} */
function showForm() {
  const token = element("input", {
    type: "password",
    autocomplete: "current-password",
    required: true,
  });
  const failure = element("p", { class: "error", role: "alert" });
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    failure.textContent = await signIn(token.value.trim());
    if (!failure.textContent) dialog.close("signed in");
  }
  const form = element(
    "form",
    { onsubmit },
    element("p", {}, "Your session has ended. Sign in to go on where you were."),
    element("label", { class: "field" }, "Access token", token),
    failure,
    element(
      "div",
      { class: "row actions" },
      element("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      element("button", { class: "primary" }, "Sign in"),
    ),
  );
  const title = "Sign in to artflame";
  /** @type {HTMLDialogElement} */
  const dialog = element("dialog", { "aria-label": title }, element("h2", {}, title), form);
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue !== "");
    }),
  );
}
