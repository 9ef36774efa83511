// The search box. A pattern that the server refuses does not reach the views.

import { Loader } from "../api/loader.js";
import { RequestError } from "../api/request.js";
import { counted, formatDuration } from "../logic/format.js";
import { worded } from "../logic/words.js";
import { element } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { TypingPause } from "../ui/typing-pause.js";
import { loadTotals } from "../views/totals.js";

/** @import { FlameReply } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */
/** @import { ViewHost } from "../views/view-host.js" */

export class SearchBox {
  #session;
  #views;
  #loader = new Loader();
  #pause = new TypingPause(() => this.#apply());
  /** The state's pattern at the last update. */
  #applied = "";
  /** Each search is one step for Back, however many keys it took. */
  #searchCount = 0;
  #wasErasing = false;
  #count = element("output", { class: "muted" });
  #problem = element("p", { class: "search-problem error", role: "alert", hidden: true });
  #input = element("input", {
    placeholder: "Search",
    title: `A ${worded("method", "section")}’s name, or a regular expression`,
    "aria-label": worded("Search methods", "Search sections"),
    spellcheck: "false",
    autocomplete: "off",
    oninput: () => this.#applySoon(),
    onkeydown: (event) => this.#onKey(event),
  });
  element = element(
    "div",
    { class: "search", role: "search", onclick: () => this.#input.focus() },
    icon("search"),
    this.#input,
    this.#count,
    this.#problem,
  );

  /**
   * @param {Session} session
   * @param {ViewHost} views
   */
  constructor(session, views) {
    this.#session = session;
    this.#views = views;
    session.subscribe(() => {
      if (session.state.search === this.#applied) return;
      this.#input.value = this.#applied = session.state.search;
      this.#showProblem("");
    });
  }

  focus() {
    this.#input.focus();
    this.#input.select();
  }

  /** @param {FlameReply | null} totals */
  showMatches(totals) {
    const matches = totals?.matches;
    if (!matches) this.#count.value = "";
    else if (!matches.methods) this.#count.value = "No match";
    else
      this.#count.value = `${counted(matches.methods, worded("method", "section"))} · ${formatDuration(matches.total_ns)}`;
  }

  #applySoon() {
    this.#loader.cancel();
    this.#pause.restart();
  }

  /** @param {() => void} [onApplied] */
  #apply(onApplied) {
    const search = this.#input.value;
    const accept = () => {
      const isErasing = this.#applied.startsWith(search);
      const continues = search.startsWith(this.#applied) || (isErasing && this.#wasErasing);
      if (!continues) this.#searchCount++;
      [this.#applied, this.#wasErasing] = [search, isErasing];
      this.#showProblem("");
      this.#session.update({ search }, `search ${this.#searchCount}`);
      onApplied?.();
    };
    /** @param {unknown} error Any other failure is the view's to report, and to retry. */
    const onFailure = (error) =>
      error instanceof RequestError && error.status === 400
        ? this.#showProblem(error.message)
        : accept();
    this.#pause.cancel();
    this.#loader.cancel();
    if (!search) return accept();
    const check = (/** @type {AbortSignal} */ signal) => loadTotals(this.#session, signal, search);
    this.#loader.load(search, check, accept, onFailure);
  }

  /** @param {string} message */
  #showProblem(message) {
    this.#problem.textContent = message;
    this.#problem.hidden = !message;
    this.#input.setAttribute("aria-invalid", String(message !== ""));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Escape") {
      this.#input.value = "";
      this.#apply();
      this.#views.focus();
    } else if (event.key === "Enter") {
      const findNext = () => this.#views.findNext(event.shiftKey ? -1 : 1);
      if (this.#input.value === this.#applied) findNext();
      else this.#apply(findNext);
    } else if (event.key === "f" && (event.ctrlKey || event.metaKey)) {
      this.#input.select();
    } else {
      return;
    }
    event.preventDefault();
  }
}
