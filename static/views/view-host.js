// Shows the view that the state's tab names, and passes keys on to it.

import { nameInId } from "../logic/names.js";
import { NO_SELECTION } from "../logic/state.js";
import { copyText } from "../ui/clipboard.js";
import * as flame from "./flame.js";
import * as methods from "./methods.js";
import { Session } from "./session.js";
import { createNoTimeline } from "./set-parts.js";
import { whileOpening } from "./status.js";
import * as summary from "./summary.js";
import * as timeline from "./timeline.js";
import * as tree from "./tree.js";

/** @import { State } from "../logic/state.js" */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} update Catches up with the state. Called only while it is shown.
 * @property {() => void} leave
 * @property {(event: KeyboardEvent) => boolean} [onKey] Returns whether the key meant something.
 * @property {(step: 1 | -1) => void} [findNext]
 */

/** @type {Record<State["tab"], { createView: (session: Session) => View }>} */
const VIEWS = { flame, timeline, tree, methods, summary };

/**
 * @param {Session} session
 * @param {State["tab"]} tab
 * @returns {View}
 */
function createView(session, tab) {
  const { set } = session.trace;
  return set && tab === "timeline" ? createNoTimeline(session, set) : VIEWS[tab].createView(session);
}

/**
 * Opens the page's trace and shows the tab that the URL names. Null after a failure, which is shown.
 * @param {HTMLElement} place
 * @param {{ embedded: boolean }} options
 */
export async function openView(place, options) {
  const session = await whileOpening(place, Session.open(options));
  return session ? { session, views: new ViewHost(session, place) } : null;
}

/**
 * Whether a key is meant for the page, and not for a field or a dialog.
 * @param {KeyboardEvent} event
 */
export function isShortcut({ target, altKey, defaultPrevented }) {
  const typing =
    target instanceof Element &&
    target.closest('input:not([type="checkbox"]), textarea, select');
  return !typing && !document.querySelector("dialog[open]") && !altKey && !defaultPrevented;
}

export class ViewHost {
  #session;
  #place;
  /** @type {Partial<Record<State["tab"], View>>} */
  #views = {};
  /** @type {View | null} */
  #current = null;

  /**
   * @param {Session} session
   * @param {HTMLElement} place
   */
  constructor(session, place) {
    this.#session = session;
    this.#place = place;
    session.subscribe(() => this.#update());
    addEventListener("keydown", (event) => {
      if (isShortcut(event) && this.#onKey(event)) event.preventDefault();
    });
  }

  /** @param {1 | -1} step */
  findNext(step) {
    this.#current?.findNext?.(step);
  }

  focus() {
    const target = this.#current?.element.querySelector('[tabindex="0"]');
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }

  #update() {
    const session = this.#session;
    const { tab } = session.state;
    const view = (this.#views[tab] ??= createView(session, tab));
    if (view !== this.#current) {
      const hadFocus = this.#place.contains(document.activeElement);
      this.#current?.leave();
      this.#current = view;
      session.pick(null);
      document.body.dataset.tab = tab;
      this.#place.replaceChildren(view.element);
      if (hadFocus) this.focus();
    }
    view.update();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { method, search } = this.#session.state;
    if (event.ctrlKey || event.metaKey) {
      if (event.key !== "c" || !method || getSelection()?.toString()) return false;
      copyText(nameInId(method), "Name");
    } else if (event.key === "Escape") {
      this.#session.update(method ? NO_SELECTION : { ...NO_SELECTION, search: "" });
    } else if (
      event.key === "Enter" &&
      search &&
      !(event.target instanceof Element && event.target.closest("button, a"))
    ) {
      this.findNext(event.shiftKey ? -1 : 1);
    } else {
      return this.#current?.onKey?.(event) ?? false;
    }
    return true;
  }
}
