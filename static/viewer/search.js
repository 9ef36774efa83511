// The search box. A pattern reaches the views only once the server has accepted it.

import { Loader } from "../api/loader.js";
import { messageOf } from "../api/request.js";
import { counted, formatDuration } from "../logic/format.js";
import { element } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { loadTotals } from "../views/totals.js";

/** @import { FlameReply } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */
/** @import { ViewHost } from "../views/view-host.js" */

const TYPING_PAUSE_MS = 150;

export class SearchBox {
  #session;
  #views;
  #loader = new Loader();
  #timer = 0;
  /** The state's pattern when it was last seen. */
  #applied = "";
  #count = element("output", { class: "muted" });
  #problem = element("p", { class: "search-problem error", role: "alert", hidden: true });
  #input = element("input", {
    placeholder: "Search",
    title: "A method’s name, or a regular expression",
    "aria-label": "Search methods",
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
    session.watch(() => {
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
      this.#count.value = `${counted(matches.methods, "method")} · ${formatDuration(matches.total_ns)}`;
  }

  #applySoon() {
    clearTimeout(this.#timer);
    this.#loader.cancel();
    this.#timer = setTimeout(() => this.#apply(), TYPING_PAUSE_MS);
  }

  #apply() {
    const search = this.#input.value;
    const accept = () => {
      this.#showProblem("");
      this.#applied = search;
      this.#session.update({ search }, "search");
    };
    clearTimeout(this.#timer);
    this.#loader.cancel();
    if (!search) return accept();
    const check = (/** @type {AbortSignal} */ signal) => loadTotals(this.#session, signal, search);
    this.#loader.load(search, check, accept, (error) => this.#showProblem(messageOf(error)));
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
      if (this.#input.value === this.#applied) this.#views.findNext(event.shiftKey ? -1 : 1);
      else this.#apply();
    } else if (event.key === "f" && (event.ctrlKey || event.metaKey)) {
      this.#input.select();
    } else {
      return;
    }
    event.preventDefault();
  }
}
