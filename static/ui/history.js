// The browser's history, for a page that is drawn from its URL.

/** @type {string | undefined} */
let lastGesture;
let onChange = () => {};

/** @param {() => void} listener Called now, and after every change of the URL. */
export function followAddress(listener) {
  onChange = listener;
  addEventListener("popstate", () => {
    lastGesture = undefined;
    listener();
  });
  listener();
}

/**
 * @param {string} url A path and a query.
 * @param {string} [gesture] Changes in a row with the same gesture are one step for Back. "amend"
 *   is part of whichever step came before it.
 */
export function navigate(url, gesture) {
  const replaces = gesture === "amend" || (gesture && gesture === lastGesture);
  if (url !== location.pathname + location.search)
    history[replaces ? "replaceState" : "pushState"](null, "", url);
  if (gesture !== "amend") lastGesture = gesture;
  onChange();
}

/** Draws the page again from the same URL. */
export function refresh() {
  onChange();
}
