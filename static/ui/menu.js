// Pop-up menus, for buttons and for the right mouse button.

import { element, placeNear } from "./dom.js";
import { icon } from "./icons.js";
import { attempt } from "./toast.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * A string is a heading, and null a dividing line.
 * @typedef {{ label: string, hint?: string, run: () => unknown } | string | null} MenuItem
 */

/**
 * @param {MenuItem[]} items
 * @param {number} xPx
 * @param {number} yPx
 * @param {HTMLElement} [button] The one that opened it.
 */
export function openMenu(items, xPx, yPx, button) {
  const opener = document.activeElement;
  const menu = element(
    "div",
    { class: "menu", role: "menu", tabindex: -1, onkeydown, onfocusout },
    items.map(render),
  );
  const buttons = [...menu.querySelectorAll("button")];
  let closed = false;

  /** @param {boolean} returnFocus */
  function close(returnFocus) {
    if (closed) return;
    closed = true;
    menu.remove();
    button?.setAttribute("aria-expanded", "false");
    if (returnFocus && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }

  /** @param {MenuItem} item */
  function render(item) {
    if (item === null) return element("hr");
    if (typeof item === "string") return element("div", { class: "menu-heading clipped" }, item);
    const onclick = () => {
      close(true);
      attempt(item.run);
    };
    // Safari does not focus a pressed button, and the menu would close before the click.
    const onmousedown = (/** @type {MouseEvent} */ event) => event.preventDefault();
    const hint = item.hint && element("span", { class: "muted" }, item.hint);
    return element(
      "button",
      { role: "menuitem", tabindex: -1, onclick, onmousedown },
      element("span", {}, item.label),
      hint,
    );
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    event.stopPropagation();
    const at = buttons.findIndex((each) => each === document.activeElement);
    const next = {
      ArrowDown: (at + 1) % buttons.length,
      ArrowUp: Math.max(at, 0) - 1,
      Home: 0,
      End: -1,
    }[event.key];
    if (next !== undefined) buttons.at(next)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") close(true);
    else return;
    event.preventDefault();
  }

  /** @param {FocusEvent} event */
  function onfocusout({ relatedTarget }) {
    if (!(relatedTarget instanceof Node && menu.contains(relatedTarget))) close(false);
  }

  // A screen reader finds a page's content by its landmarks, so the menu goes inside one.
  (document.querySelector("main") ?? document.body).append(menu);
  placeNear(menu, xPx, yPx, 0);
  button?.setAttribute("aria-expanded", "true");
  buttons[0].focus();
}

/**
 * @param {Attributes} attributes
 * @param {Child[]} content
 * @param {() => MenuItem[]} items
 */
export function menuButton(attributes, content, items) {
  const button = element("button", { ...attributes, "aria-haspopup": "menu" }, content);
  // Pressing the button takes the focus from an open menu, which closes it before the click.
  let wasOpen = false;
  button.addEventListener(
    "pointerdown",
    () => (wasOpen = button.getAttribute("aria-expanded") === "true"),
  );
  button.addEventListener("click", () => {
    const { right, bottom } = button.getBoundingClientRect();
    if (!wasOpen) openMenu(items(), right, bottom + 4, button);
    wasOpen = false;
  });
  return button;
}

/**
 * A menu's button in the top bar, where a narrow window leaves only the icon.
 * @param {IconName} iconName
 * @param {string} label
 * @param {() => MenuItem[]} items
 */
export function barMenuButton(iconName, label, items) {
  const content = [icon(iconName), element("span", { class: "wide-only" }, label)];
  return menuButton({ class: "quiet", "aria-label": label }, content, items);
}
