// The details pane: the selected method with its callers and callees, or else where to look first.

import { Loader } from "../api/loader.js";
import { messageOf } from "../api/request.js";
import { formatCount, formatDuration } from "../logic/format.js";
import { methodId, nameInId } from "../logic/names.js";
import { TRANSFORMS, queryParams, timeShown } from "../logic/selection.js";
import { NO_SELECTION } from "../logic/state.js";
import { element, fill, iconButton } from "../ui/dom.js";
import { menuButton } from "../ui/menu.js";
import { applyTransform, frameMenu, stackIsInverted } from "../views/frame-menu.js";
import { methodHeading, methodLine, numbers } from "../views/method-parts.js";
import { loadHeaviest } from "../views/totals.js";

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
    session.watch(() => this.#update());
    session.watchPicked(() => this.#render());
  }

  #update() {
    const { method } = this.#session.state;
    if (method !== this.#method) this.#place.scrollTop = 0;
    this.#method = method;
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
    const [app, all] = await Promise.all(
      [["app"], state.categories].map((categories) =>
        loadHeaviest(this.#session, categories, HEAVIEST_COUNT, signal),
      ),
    );
    return { app, all };
  }

  #render() {
    const { picked, state } = this.#session;
    const loaded = this.#loaded;
    const reply = loaded && "one" in loaded ? loaded.one : null;
    const current =
      reply?.method && [methodId(reply.method), reply.method.name].includes(state.method ?? "")
        ? reply
        : null;
    const method = picked?.frame ?? current?.method;
    if (method) {
      fill(
        this.#place,
        this.#header(method),
        picked && this.#pickedSection(picked),
        current && this.#methodSections(current),
        picked && this.#stack(picked),
      );
    } else if (loaded && "failure" in loaded) {
      fill(this.#place, section("Details", element("p", { class: "muted" }, loaded.failure)));
    } else if (state.method && reply && !reply.method) {
      const clear = element(
        "button",
        { class: "link", onclick: () => this.#session.update(NO_SELECTION) },
        "Clear the selection",
      );
      fill(
        this.#place,
        section(
          nameInId(state.method),
          element("p", { class: "muted" }, "This method does not run in what is shown."),
          clear,
        ),
      );
    } else if (!state.method && loaded && "app" in loaded) {
      fill(this.#place, this.#heaviest(loaded.app, loaded.all));
    }
  }

  /**
   * @param {MethodRow[]} app
   * @param {MethodRow[]} all
   */
  #heaviest(app, all) {
    const { categories, search } = this.#session.state;
    const onlyApp = categories.join() === "app";
    /** @type {(title: string, hint: string, rows: MethodRow[]) => Child} */
    const list = (title, hint, rows) =>
      rows.length > 0 &&
      section(
        title,
        element("p", { class: "hint muted" }, search ? `${hint}. Matches only.` : hint),
        this.#list(rows, "self_ns", rows[0].self_ns),
      );
    const lists = [
      list("Heaviest in your code", "Self time, plus the library code it calls", app),
      !onlyApp && list("Heaviest of all", "By self time", all),
    ];
    return lists.some(Boolean)
      ? lists
      : section(
          "Details",
          element("p", { class: "muted" }, "Select a frame to see its times, callers and callees."),
        );
  }

  /** @param {Method} method */
  #header(method) {
    const session = this.#session;
    /** @param {string} kind */
    const transform = (kind) =>
      element(
        "button",
        {
          title: TRANSFORMS[kind].hint,
          "data-focus": kind,
          onclick: () => applyTransform(session, kind, method),
        },
        TRANSFORMS[kind].action,
      );
    const more = menuButton({ "data-focus": "more" }, ["More…"], () =>
      frameMenu(session, method, session.picked),
    );
    const close = iconButton("close", "Clear the selection", () => session.update(NO_SELECTION));
    const actions = element("div", { class: "row" }, transform("focus"), transform("drop"), more);
    return element("header", { "aria-live": "polite" }, methodHeading(method), close, actions);
  }

  /** @param {Picked} picked */
  #pickedSection(picked) {
    return section(picked.call ? "This call" : "On this path", numbers(picked));
  }

  /** @param {MethodReply} reply */
  #methodSections({ method, clock, total_ns, callers, caller_count, callees, callee_count }) {
    if (!method) return [];
    const { picked } = this.#session;
    const everywhere = {
      times: method,
      ns: method.total_ns,
      wholeNs: total_ns,
      whole: timeShown(clock),
      calls: method.calls,
      call: null,
      flags: 0,
    };
    const onlyHere =
      picked?.call === null &&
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
        this.#list(rows, "total_ns", method.total_ns),
        count > rows.length &&
          element("button", { class: "link", onclick }, `${formatCount(count - rows.length)} more`),
      );
    return [
      !onlyHere && section("On all paths", numbers(everywhere)),
      relatives("Callers", callers, caller_count),
      relatives("Callees", callees, callee_count),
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
   * @param {MethodRow[]} methods
   * @param {"self_ns" | "total_ns"} column
   * @param {number} fullNs The time of a bar of full length.
   */
  #list(methods, column, fullNs) {
    const items = methods.map((method) => {
      const onclick = () => this.#session.update({ ...NO_SELECTION, method: methodId(method) });
      const time = element("span", { class: "number" }, formatDuration(method[column]));
      const button = element(
        "button",
        { class: "quiet", "data-focus": `${column}-${methodId(method)}`, onclick },
        methodLine(method),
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
 * @param {string} title
 * @param {...Child} content
 */
function section(title, ...content) {
  return element("section", { "aria-label": title }, element("h3", {}, title), content);
}
