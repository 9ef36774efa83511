// The state of a profile's page, kept in sync with the URL.

const NAMES = /** @type {const} */ (["tab", "search", "scope", "flag"]);

/** @typedef {Record<typeof NAMES[number], string>} ViewState Empty for a default. */

export class View {
  /** @type {(() => void)[]} */
  #listeners = [];
  state = stateInUrl();

  constructor() {
    addEventListener("popstate", () => this.#refresh());
  }

  /** @param {Partial<ViewState>} change Only a new tab or scope is a step for Back. */
  update(change) {
    const url = new URL(location.href);
    for (const [name, value] of Object.entries(change)) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    if (url.href === location.href) return;
    history["tab" in change || "scope" in change ? "pushState" : "replaceState"](null, "", url);
    this.#refresh();
  }

  /** @param {() => void} listener Called now, and after every change. */
  subscribe(listener) {
    this.#listeners.push(listener);
    listener();
  }

  #refresh() {
    this.state = stateInUrl();
    for (const listener of this.#listeners) listener();
  }
}

function stateInUrl() {
  const params = new URLSearchParams(location.search);
  return /** @type {ViewState} */ (
    Object.fromEntries(NAMES.map((name) => [name, params.get(name) ?? ""]))
  );
}
