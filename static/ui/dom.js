// Builds elements. Strings become text nodes, so data is never read as markup.

import { icon } from "./icons.js";

/** @import { IconName } from "./icons.js" */

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * A function listens to the event that its name gives (`onclick`). Null and undefined leave an
 * attribute out, and so does false unless it is an ARIA state.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (typeof value === "boolean" && !name.startsWith("aria-"))
      node.toggleAttribute(name, value);
    else node.setAttribute(name, String(value));
  }
  node.append(...present(children));
  return node;
}

/** @param {(Child | Child[])[]} children */
function present(children) {
  return children.flat().flatMap((child) => child || []);
}

/** @type {WeakMap<Element, string | undefined>} The `data-focus` of the control that each lost. */
const lostFocus = new WeakMap();

/**
 * Replaces an element's content. If that takes the focused control away, the new one with the same
 * `data-focus` gets the focus. Until there is one, the element itself holds it.
 * @param {HTMLElement} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const hadFocus = focused instanceof HTMLElement && parent.contains(focused);
  parent.replaceChildren(...present(children));
  if (!hadFocus) return;
  if (focused !== parent) lostFocus.set(parent, focused.dataset.focus);
  const name = lostFocus.get(parent);
  const successor = name ? parent.querySelector(`[data-focus="${CSS.escape(name)}"]`) : null;
  const next = successor instanceof HTMLElement ? successor : focused.isConnected ? focused : parent;
  if (next !== parent) lostFocus.delete(parent);
  else if (!parent.hasAttribute("tabindex")) parent.tabIndex = -1;
  next.focus({ preventScroll: true });
}

/** @param {string} id Of an element that the page's template has. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A button that looks like a link.
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function linkButton(label, onclick, attributes = {}) {
  return element("button", { class: "link", onclick, ...attributes }, label);
}

/** @param {string} url */
export function download(url) {
  element("a", { href: url, download: "" }).click();
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function iconButton(name, label, onclick, attributes = {}) {
  const defaults = {
    type: "button",
    class: "quiet icon-only",
    title: label,
    "aria-label": label,
    onclick,
  };
  return element("button", { ...defaults, ...attributes }, icon(name));
}

/**
 * Puts a floating element at a point of the window, on the other side of it where it would not fit.
 * @param {HTMLElement} floating
 * @param {number} xPx
 * @param {number} yPx
 * @param {number} gapPx
 */
export function placeNear(floating, xPx, yPx, gapPx) {
  /** @type {(at: number, size: number, available: number) => string} */
  const side = (at, size, available) =>
    `${Math.max(2, at + gapPx + size > available ? at - gapPx - size : at + gapPx)}px`;
  const { offsetWidth, offsetHeight } = floating;
  floating.style.left = side(xPx, offsetWidth, innerWidth);
  floating.style.top = side(yPx, offsetHeight, innerHeight);
}

/** @param {string | null} theme "light" or "dark"; anything else follows the system. */
export function applyTheme(theme) {
  document.documentElement.dataset.theme = theme ?? "auto";
}
