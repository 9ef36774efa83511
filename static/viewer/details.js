// The details pane: the selected method with its callers and callees, or else where to look first.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { messageOf } from "../api/request.js";
import { formatCount, formatDuration } from "../logic/format.js";
import { methodId, nameInId } from "../logic/names.js";
import { isAsynchronous } from "../logic/scene.js";
import { TRANSFORMS, queryParams } from "../logic/selection.js";
import { NO_SELECTION } from "../logic/state.js";
import { showsSections, worded } from "../logic/words.js";
import { element, fill, iconButton, linkButton } from "../ui/dom.js";
import { menuButton } from "../ui/menu.js";
import { section } from "../ui/widgets.js";
import { applyTransform, frameMenu, stackIsInverted } from "../views/frame-menu.js";
import { methodHeading, methodLine, numbers, onAllPaths } from "../views/method-parts.js";
import { shareNote } from "../views/set-parts.js";
import { loadHeaviest } from "../views/totals.js";
import { methodSpread } from "./method-spread.js";
import { methodSplit, pickedSplit } from "./state-splits.js";

/** @import { Method, MethodReply, MethodRow } from "../api/types.js" */
/** @import { Picked } from "../logic/scene.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Session } from "../views/session.js" */

const HEAVIEST_COUNT = 10;
const RELATIVES_COUNT = 8;
const CLOCK_TIMES = /** @type {const} */ ([
  "self_wall_ns",
  "total_wall_ns",
  "self_cpu_ns",
  "total_cpu_ns",
]);

/**
 * @typedef {{ app: MethodRow[], all: MethodRow[] } | { one: MethodReply } | { failure: string }} Loaded
 */

export class Details {
  #session;
  #place;
  #pickedSplit;
  #methodSplit;
  #methodSpread;
  #loader = new Loader();
  /** @type {Loaded | null} */
  #loaded = null;
  /** @type {string | null} The method whose callers and callees are listed in full. */
  #expanded = null;
  /** @type {string | null} */
  #method = null;

  /**
   * @param {Session} session
   * @param {HTMLElement} place
   */
  constructor(session, place) {
    this.#session = session;
    this.#place = place;
    this.#pickedSplit = pickedSplit(session);
    this.#methodSplit = methodSplit(session);
    this.#methodSpread = methodSpread(session);
    place.addEventListener("keydown", (event) => moveAmongRows(place, event));
    session.subscribe(() => this.#update());
    session.subscribeToPicked(() => this.#render());
  }

  #update() {
    const { method } = this.#session.state;
    if (method !== this.#method) {
      [this.#method, this.#loaded] = [method, null];
      this.#place.scrollTop = 0;
      this.#render();
    }
    /** @param {Loaded} loaded */
    const show = (loaded) => {
      this.#loaded = loaded;
      this.#render();
    };
    const key = [this.#session.query, method, method === this.#expanded];
    this.#loader.load(
      key,
      (signal) => this.#load(signal),
      show,
      (error) => show({ failure: messageOf(error) }),
    );
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Loaded>}
   */
  async #load(signal) {
    const { client, trace, state } = this.#session;
    if (state.method) {
      const limit = state.method === this.#expanded ? 0 : RELATIVES_COUNT;
      const query = queryParams(trace, { ...state, search: "" });
      return {
        one: await client.query(
          "method",
          [...query, ["method", state.method], ["limit", limit]],
          signal,
        ),
      };
    }
    /** @param {string[]} categories */
    const heaviest = (categories) => loadHeaviest(this.#session, categories, HEAVIEST_COUNT, signal);
    const [app, all] = await Promise.all([
      showsSections() ? [] : heaviest(["app"]),
      heaviest(state.categories),
    ]);
    return { app, all };
  }

  #render() {
    const { state } = this.#session;
    const picked = this.#picked();
    const loaded = this.#loaded;
    const reply = loaded && "one" in loaded ? loaded.one : null;
    const failure = loaded && "failure" in loaded && this.#failure(loaded.failure);
    const method = picked?.frame ?? reply?.method;
    if (picked && isAsynchronous(picked)) {
      const note = element("p", { class: "muted" }, "It is on no thread, so it has no states.");
      const times = section("Asynchronous section", numbers(picked), note);
      fill(this.#place, this.#header(picked.frame), times);
    } else if (method) {
      const title = picked?.call ? worded("This call", "This section") : "On this path";
      fill(
        this.#place,
        this.#header(method, reply?.method),
        picked && section(title, numbers(picked), this.#pickedSplit),
        failure || (reply && this.#methodSections(reply)),
        picked && this.#stack(picked),
      );
    } else if (loaded && "app" in loaded) {
      fill(this.#place, this.#heaviest(loaded.app, loaded.all));
    } else {
      const absent = `This ${worded("method", "section")} does not run in what is shown.`;
      const clear = linkButton("Clear the selection", () => this.#session.update(NO_SELECTION));
      const note = element("p", { class: "muted" }, reply ? absent : "Loading…");
      const title = state.method ? nameInId(state.method) : "Details";
      fill(this.#place, section(title, failure || note, reply && clear));
    }
  }

  /** A view that is still loading has not caught up with the selected method. */
  #picked() {
    const { picked, state } = this.#session;
    const isCurrent = [null, picked?.frame.id, picked?.frame.name].includes(state.method);
    return isCurrent && (state.method || state.key) ? picked : null;
  }

  /** @param {string} message */
  #failure(message) {
    const retry = linkButton("Load the details", () => this.#session.refresh());
    return element("p", { class: "muted" }, message, " ", retry);
  }

  /**
   * @param {MethodRow[]} app
   * @param {MethodRow[]} all
   */
  #heaviest(app, all) {
    const { categories, search } = this.#session.state;
    const onlyApp = categories.join() === "app" && !showsSections();
    /** @type {(title: string, hint: string, rows: MethodRow[]) => Child} */
    const list = (title, hint, rows) =>
      rows.length > 0 &&
      section(
        title,
        element("p", { class: "hint muted" }, search ? `${hint}. Matches only.` : hint),
        this.#list(title, rows, "self_ns", rows[0].self_ns),
      );
    const lists = [
      list("Heaviest in your code", "Self time, plus the library code it calls", app),
      !onlyApp && list(worded("Heaviest of all", "Heaviest sections"), "By self time", all),
    ];
    const advice = worded(
      "Select a frame to see its times, callers and callees.",
      "Select a section to see its times and thread states.",
    );
    return lists.some(Boolean) ? lists : section("Details", element("p", { class: "muted" }, advice));
  }

  /**
   * @param {Method} method
   * @param {MethodRow | null} [row] What the server says of it, once that has arrived.
   */
  #header(method, row) {
    const session = this.#session;
    /** @param {string} kind */
    const transform = (kind) =>
      element(
        "button",
        {
          title: worded(...TRANSFORMS[kind].hint),
          "data-focus": kind,
          onclick: () => applyTransform(session, kind, method),
        },
        worded(...TRANSFORMS[kind].action),
      );
    const more = menuButton({ "data-focus": "more" }, ["More…"], () =>
      frameMenu(session, method, this.#picked()),
    );
    const close = iconButton("close", "Clear the selection", () => session.update(NO_SELECTION));
    const transforms = page.isOffline || isAsynchronous(this.#picked()) ? [] : ["focus", "drop"].map(transform);
    const actions = element("div", { class: "row" }, transforms, more, row && sourceLink(row));
    return element("header", { "aria-live": "polite" }, methodHeading(method), close, actions);
  }

  /** @param {MethodReply} reply */
  #methodSections(reply) {
    const { method, callers, caller_count, callees, callee_count } = reply;
    if (!method) return [];
    const picked = this.#picked();
    const onlyHere =
      picked?.call === null &&
      !(stackIsInverted(this.#session) && showsSections()) &&
      picked.calls === method.calls &&
      CLOCK_TIMES.every((name) => picked.times[name] === method[name]);
    const onclick = () => {
      this.#expanded = this.#session.state.method;
      this.#update();
    };
    /** @type {(title: string, rows: MethodRow[], count: number) => Child} */
    const relatives = (title, rows, count) =>
      count > 0 &&
      section(
        title,
        this.#list(title, rows, "total_ns", method.total_ns),
        // The first of the rows that it adds takes its focus over.
        count > rows.length &&
          linkButton(`${formatCount(count - rows.length)} more`, onclick, {
            "data-focus": `${title} ${rows.length}`,
          }),
      );
    return [
      !onlyHere && section("On all paths", numbers(onAllPaths(method, reply)), this.#methodSplit),
      this.#methodSpread,
      relatives(worded("Callers", "Parents"), callers, caller_count),
      relatives(worded("Callees", "Children"), callees, callee_count),
    ];
  }

  /** @param {Picked} picked */
  #stack({ stack }) {
    const frames = stackIsInverted(this.#session) ? stack : [...stack].reverse();
    return section(
      "Stack",
      element(
        "ol",
        { class: "stack" },
        frames.map((frame) => element("li", {}, methodLine(frame))),
      ),
    );
  }

  /**
   * @param {string} title
   * @param {MethodRow[]} methods
   * @param {"self_ns" | "total_ns"} column
   * @param {number} fullNs The time of a bar of full length.
   */
  #list(title, methods, column, fullNs) {
    const items = methods.map((method, index) => {
      const onclick = () => this.#session.update({ ...NO_SELECTION, method: methodId(method) });
      const time = element("span", { class: "number" }, formatDuration(method[column]));
      const button = element(
        "button",
        { class: "quiet", "data-focus": `${title} ${index}`, onclick },
        methodLine(method),
        shareNote(this.#session, method),
        time,
      );
      button.style.setProperty(
        "--share",
        `${fullNs ? Math.min(100, (100 * method[column]) / fullNs) : 0}%`,
      );
      return element("li", {}, button);
    });
    return element("ul", { class: "method-list" }, items);
  }
}

/**
 * Up and down go from one listed method to the next, and do not reach the view.
 * @param {HTMLElement} place
 * @param {KeyboardEvent} event
 */
function moveAmongRows(place, event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const rows = [...place.querySelectorAll("button")].filter((button) => button.closest("section"));
  const index = rows.findIndex((row) => row === event.target);
  if (!step || index < 0) return;
  event.preventDefault();
  rows[index + step]?.focus();
}

/** @param {MethodRow} row */
function sourceLink({ source_file: file, source_url: href }) {
  if (!file) return null;
  return href
    ? element(
        "a",
        { class: "clipped", href, target: "_blank", rel: "noopener noreferrer", "data-focus": "source" },
        file,
      )
    : element("span", { class: "clipped muted" }, file);
}
