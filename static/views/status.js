// The overlay on a view while it is loading, has failed or has nothing to show.

import { page } from "../api/page.js";
import { RequestError, messageOf, withParams } from "../api/request.js";
import { describeThreads, hasRange, selectedThreads } from "../logic/selection.js";
import { parseState } from "../logic/state.js";
import { MERGED_ID, choiceIn } from "../logic/trace-set.js";
import { element, fill } from "../ui/dom.js";

/** @import { Loader } from "../api/loader.js" */
/** @import { State } from "../logic/state.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { ViewSession } from "./session.js" */

const SLOW_MS = 4000;

export class Status {
  element = element("div", { class: "status", role: "status" });
  #session;
  #slowTimer = 0;

  /** @param {ViewSession} session */
  constructor(session) {
    this.#session = session;
  }

  /**
   * Loads as `Loader.load` does, and shows the progress or the failure.
   * @template T
   * @param {Loader} loader
   * @param {unknown} key
   * @param {(signal: AbortSignal) => Promise<T>} request
   * @param {(reply: T) => void} onReply
   */
  load(loader, key, request, onReply) {
    loader.load(
      key,
      (signal) => {
        this.#show("loading");
        this.#slowTimer = setTimeout(
          () => this.#show("loading", card("Waiting for the server…")),
          SLOW_MS,
        );
        return request(signal);
      },
      (reply) => {
        this.clear();
        onReply(reply);
      },
      (error) => this.fail(error),
    );
  }

  clear() {
    this.#show("ready");
  }

  /** @param {unknown} error */
  fail(error) {
    const session = this.#session;
    const status = error instanceof RequestError ? error.status : 0;
    if (status === 404) {
      const list = !session.embedded && element("a", { href: `${page.base}/` }, "See all traces");
      const message = session.trace?.set ? messageOf(error) : "This trace is no longer on the server.";
      this.#show("failed", card(message, list));
    } else if (status === 400 || status === 422) {
      const defaults = { ...parseState(""), tab: session.state.tab, theme: session.state.theme };
      this.#show("failed", card(messageOf(error), this.#button("Reset the view", defaults)));
    } else {
      const retry = status === 401 ? () => location.reload() : () => session.refresh();
      this.#show(
        "failed",
        card(messageOf(error), element("button", { onclick: retry }, "Try again")),
      );
    }
  }

  /** Says that there is nothing to show, and offers to undo whatever may be the reason. */
  empty() {
    const { trace, state } = this.#session;
    if (!trace) return this.#show("empty", card("Nothing to show with this selection."));
    if (!selectedThreads(trace, state).length) {
      const back =
        trace.threads.length > 0 && this.#button("Show the default thread", { threads: [] });
      this.#show(
        "empty",
        card(
          back
            ? "This trace has no such thread."
            : "This trace has no records: nothing ran while it was recorded.",
          back,
        ),
      );
      return;
    }
    const remedies = [
      state.tab === "methods" && state.search && this.#button("Clear the search", { search: "" }),
      state.categories.length > 0 && this.#button("Show all code", { categories: [] }),
      state.transforms.length > 0 && this.#button("Remove the transforms", { transforms: [] }),
      hasRange(state) && this.#button("Show the whole trace", { fromNs: null, toNs: null }),
      state.topRow > 0 && this.#button("Go to the first row", { topRow: 0 }),
      (state.hideIdle || state.hideAssumed) &&
        this.#button("Show idle and assumed time", { hideIdle: false, hideAssumed: false }),
    ];
    this.#show(
      "empty",
      card(
        `Nothing to show for ${describeThreads(trace, state)} with this selection.`,
        ...remedies,
      ),
    );
  }

  /**
   * @param {string} label
   * @param {Partial<State>} change
   */
  #button(label, change) {
    return element("button", { onclick: () => this.#session.update(change) }, label);
  }

  /**
   * @param {"loading" | "ready" | "failed" | "empty"} kind
   * @param {Child} [content]
   */
  #show(kind, content) {
    clearTimeout(this.#slowTimer);
    this.element.dataset.status = kind;
    fill(this.element, content);
  }
}

/**
 * @param {string} message
 * @param {...Child} actions
 */
function card(message, ...actions) {
  return element(
    "div",
    { class: "card status-card" },
    element("p", {}, message),
    element("div", { class: "row" }, actions),
  );
}

/** Leads from a set that cannot be opened to the list with the same filter. */
function otherChoiceLink() {
  const filter = choiceIn(location.search).filter(([name]) => name !== "trace");
  const href = withParams(`${page.base}/`, filter);
  return window === top && element("a", { href }, "Choose other traces");
}

/**
 * Fills a view's place while the trace itself is being opened, and after that has failed.
 * @template T
 * @param {HTMLElement} place
 * @param {Promise<T>} opening
 * @returns {Promise<T | null>}
 */
export async function whileOpening(place, opening) {
  const status = element("div", { class: "status", role: "status", "data-status": "loading" });
  const slowTimer = setTimeout(() => fill(status, card("Waiting for the server…")), SLOW_MS);
  fill(place, status);
  try {
    const opened = await opening;
    status.remove();
    return opened;
  } catch (error) {
    status.dataset.status = "failed";
    const retry = element("button", { onclick: () => location.reload() }, "Try again");
    fill(status, card(messageOf(error), retry, page.traceId === MERGED_ID && otherChoiceLink()));
    return null;
  } finally {
    clearTimeout(slowTimer);
  }
}
