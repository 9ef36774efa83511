// Shows the view that the state's tab names, and passes keys on to it.

import { nameInId } from "../logic/names.js";
import { NO_SELECTION } from "../logic/state.js";
import { copyText } from "../ui/clipboard.js";
import { flameView } from "./flame.js";
import { MethodsView } from "./methods.js";
import { SummaryView } from "./summary.js";
import { timelineView } from "./timeline.js";
import { TreeView } from "./tree.js";

/** @import { State } from "../logic/state.js" */
/** @import { Session } from "./session.js" */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} update Catches up with the state. Called only while it is shown.
 * @property {() => void} leave
 * @property {(event: KeyboardEvent) => boolean} [onKey] Returns whether the key meant something.
 * @property {(step: 1 | -1) => void} [findNext]
 */

/** @type {Record<State["tab"], { label: string, create: (session: Session) => View }>} */
export const VIEWS = {
  flame: { label: "Flame", create: flameView },
  timeline: { label: "Timeline", create: timelineView },
  tree: { label: "Tree", create: (session) => new TreeView(session) },
  methods: { label: "Methods", create: (session) => new MethodsView(session) },
  summary: { label: "Summary", create: (session) => new SummaryView(session) },
};

/**
 * Whether a key is meant for the page, and not for a field or a dialog.
 * @param {KeyboardEvent} event
 */
export function isShortcut({ target, altKey, defaultPrevented }) {
  const typing =
    target instanceof Element &&
    target.closest('input:not([type="checkbox"]), textarea, select, dialog');
  return !typing && !altKey && !defaultPrevented;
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
    session.watch(() => this.#update());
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
    const view = (this.#views[tab] ??= VIEWS[tab].create(session));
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
