// Shows the view that the state's tab names, and passes keys on to it.

import { loadModule } from "../api/request.js";
import { nameInId } from "../logic/names.js";
import { NO_SELECTION, TABS, parseState } from "../logic/state.js";
import { Session } from "./session.js";
import { whileOpening } from "./status.js";

/** @import { State } from "../logic/state.js" */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} update Catches up with the state. Called only while it is shown.
 * @property {() => void} leave
 * @property {(event: KeyboardEvent) => boolean} [onKey] Returns whether the key meant something.
 * @property {(step: 1 | -1) => void} [findNext]
 */

/** @typedef {{ createView: (session: Session) => View }} ViewModule */

/** @type {Record<State["tab"], () => Promise<ViewModule>>} */
const IMPORTS = {
  flame: () => import("./flame.js"),
  timeline: () => import("./timeline.js"),
  tree: () => import("./tree.js"),
  methods: () => import("./methods.js"),
  summary: () => import("./summary.js"),
};

/** @type {Partial<Record<State["tab"], ViewModule>>} */
const modules = {};

/**
 * Fetches the code of these tabs, so that they open at once.
 * @param {readonly State["tab"][]} [tabs]
 */
export function loadViews(tabs = TABS) {
  return Promise.all(tabs.map(async (tab) => (modules[tab] = await loadModule(IMPORTS[tab]()))));
}

/**
 * Opens the page's trace and shows the tab that the URL names. Null after a failure, which is shown.
 * @param {HTMLElement} place
 * @param {{ embedded: boolean }} options
 */
export async function openView(place, options) {
  const opening = Promise.all([
    Session.open(options),
    loadViews([parseState(location.search).tab]),
  ]);
  const [session] = (await whileOpening(place, opening)) ?? [];
  return session ? { session, views: new ViewHost(session, place) } : null;
}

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
    const view = (this.#views[tab] ??= modules[tab]?.createView(session));
    if (!view) return this.#updateOnceLoaded(tab);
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

  /** @param {State["tab"]} tab */
  #updateOnceLoaded(tab) {
    this.#current?.leave();
    this.#current = null;
    whileOpening(this.#place, loadViews([tab])).then((loaded) => loaded && this.#update());
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { method, search } = this.#session.state;
    if (event.ctrlKey || event.metaKey) {
      if (event.key !== "c" || !method || getSelection()?.toString()) return false;
      import("../ui/clipboard.js").then(({ copyText }) => copyText(nameInId(method), "Name"));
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
