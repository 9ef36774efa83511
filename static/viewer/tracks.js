// The list of threads, each with its activity over the whole trace.

import { Loader } from "../api/loader.js";
import { prepare, onAppearanceChange } from "../chart/canvas.js";
import { RULER_PX, paintRuler } from "../chart/ruler.js";
import { TRACK_PX, paintTrack } from "../chart/track.js";
import { counted, formatCount, formatDuration } from "../logic/format.js";
import { countBusy, rankThreads, selectedThreads, threadSelector } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { element, fill } from "../ui/dom.js";
import { RangeBrush } from "./range-brush.js";

/** @import { Thread, TracksReply } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

const FIRST_COUNT = 4;
const SMALL_WINDOW = "(height < 700px), (width < 600px)";
/** The server's limits for one request. */
const THREADS_PER_REQUEST = 64;
const MAX_COLUMNS = 4096;

export class Tracks {
  #session;
  #ranked;
  #brush;
  #loader = new Loader();
  #ruler = element("canvas");
  #rulerCell = element("div", { class: "lane" }, this.#ruler);
  #all = element("input", {
    type: "checkbox",
    "aria-label": "All threads",
    onchange: () => this.#toggleAll(),
  });
  /** The place for the launches and frames of a system trace. */
  strip = element("div");
  #list = element("div");
  #footer = element("div", { class: "tracks-footer row" });
  #firstCount;
  #count;
  /** Whether the user has asked for fewer rows than there are ticked threads. */
  #hidesTicked = false;
  /** @type {Map<Thread, { row: HTMLElement, box: HTMLInputElement, canvas: HTMLCanvasElement }>} */
  #rows = new Map();
  /** @type {TracksReply[]} */
  #replies = [];

  /**
   * @param {Session} session
   * @param {HTMLElement} place
   */
  constructor(session, place) {
    const { trace } = session;
    this.#session = session;
    this.#ranked = rankThreads(trace.threads);
    const maxShown = matchMedia(SMALL_WINDOW).matches ? FIRST_COUNT / 2 : FIRST_COUNT;
    const allFit = trace.threads.length <= maxShown;
    this.#firstCount = allFit ? maxShown : Math.min(maxShown, countBusy(trace.threads));
    this.#count = this.#firstCount;
    this.#brush = new RangeBrush(session);
    const name = element(
      "label",
      { class: "track-name muted" },
      this.#all,
      counted(trace.threads.length, "thread"),
    );
    name.append(
      element("span", { class: "track-time" }, trace.clocks.includes("cpu") ? "CPU" : "Wall"),
    );
    const head = element("div", { class: "track track-head" }, name, this.#rulerCell);
    const parts = [head, this.strip, this.#list, this.#brush.element];
    const body = element("div", { class: "tracks-body" }, parts);
    this.#brush.attach(body);
    place.hidden = !trace.threads.length;
    if (place.hidden) return;
    fill(place, element("div", { class: "tracks-scroller" }, body), this.#footer);
    session.subscribe(() => this.#update());
    onAppearanceChange(this.#rulerCell, () => this.#paint());
  }

  #update() {
    const { trace, state } = this.#session;
    const selected = new Set(selectedThreads(trace, state));
    const everyOne = selected.size === trace.threads.length;
    const manyTicked = selected.size > FIRST_COUNT;
    const showsTicked = !everyOne && !(manyTicked && this.#hidesTicked);
    const shown = this.#ranked.filter(
      (thread, rank) => rank < this.#count || (showsTicked && selected.has(thread)),
    );
    if (shown.length !== this.#rows.size || !shown.every((thread) => this.#rows.has(thread)))
      this.#build(shown);
    const fewest = this.#ranked.filter(
      (thread, rank) => rank < this.#firstCount || (!manyTicked && selected.has(thread)),
    );
    const hiddenTicked = [...selected].filter((thread) => !this.#rows.has(thread)).length;
    this.#fillFooter(shown.length > fewest.length, everyOne ? 0 : hiddenTicked);
    for (const [thread, { row, box }] of this.#rows) {
      box.checked = selected.has(thread);
      row.classList.toggle("selected", box.checked);
    }
    this.#all.checked = everyOne;
    this.#load(shown);
  }

  /** @param {Thread[]} shown */
  #build(shown) {
    this.#rows = new Map(
      shown.map((thread) => [thread, this.#rows.get(thread) ?? this.#row(thread)]),
    );
    fill(
      this.#list,
      [...this.#rows.values()].map(({ row }) => row),
    );
    this.#paint();
  }

  /**
   * @param {boolean} canShowFewer
   * @param {number} hiddenTicked
   */
  #fillFooter(canShowFewer, hiddenTicked) {
    const hiddenCount = this.#ranked.length - this.#rows.size;
    const ticked = hiddenTicked ? `, ${formatCount(hiddenTicked)} of them ticked` : "";
    /** @type {(label: string, count: number) => HTMLElement} */
    const resize = (label, count) => {
      const onclick = () => {
        this.#count = count;
        this.#hidesTicked = count === this.#firstCount;
        this.#update();
      };
      return element("button", { class: "link", "data-focus": "resize", onclick }, label);
    };
    fill(
      this.#footer,
      hiddenCount > 0 &&
        resize(`${formatCount(hiddenCount)} more${ticked}`, this.#count + THREADS_PER_REQUEST),
      canShowFewer && resize("Show fewer", this.#firstCount),
      element("span", { class: "hint muted clipped" }, "Drag across the tracks to select a time range"),
    );
  }

  /** @param {Thread} thread */
  #row(thread) {
    const { id, name } = thread;
    const canvas = element("canvas");
    const onchange = () => this.#toggle(thread);
    const box = element("input", {
      type: "checkbox",
      "aria-label": `Include ${name}`,
      "data-focus": `include-${id}`,
      onchange,
    });
    /** @param {MouseEvent} event */
    const onclick = (event) =>
      event.ctrlKey || event.metaKey || event.shiftKey
        ? this.#toggle(thread)
        : this.#select([thread]);
    const button = element(
      "button",
      { class: "clipped", title: `${name} (${id})`, "data-focus": `thread-${id}`, onclick },
      name,
    );
    const time = element(
      "span",
      { class: "track-time muted" },
      formatDuration(thread.cpu_ns ?? thread.wall_ns ?? 0),
    );
    const lane = element("div", { class: "lane", onclick }, canvas);
    return {
      row: element(
        "div",
        { class: "track" },
        element("div", { class: "track-name" }, box, button, time),
        lane,
      ),
      box,
      canvas,
    };
  }

  /** @param {Thread[]} threads */
  #select(threads) {
    const { trace, state } = this.#session;
    const defaults = selectedThreads(trace, { ...state, threads: [] });
    const isDefault = threads.length === 1 && defaults.every((thread) => thread === threads[0]);
    this.#session.update({
      threads: isDefault ? [] : threads.map((thread) => threadSelector(trace, thread)),
    });
  }

  /** @param {Thread} thread */
  #toggle(thread) {
    const selected = selectedThreads(this.#session.trace, this.#session.state);
    const others = selected.filter((other) => other !== thread);
    if (others.length === selected.length) this.#select([...others, thread]);
    else if (others.length) this.#select(others);
    this.#update();
  }

  #toggleAll() {
    this.#session.update({ threads: this.#all.checked ? ["all"] : [] });
    this.#update();
  }

  /** @param {Thread[]} shown */
  #load(shown) {
    const { client, state } = this.#session;
    const width = Math.min(MAX_COLUMNS, Math.max(600, this.#rulerCell.clientWidth));
    const ids = shown.map(({ id }) => id);
    /** @param {AbortSignal} signal */
    const request = (signal) =>
      Promise.all(
        Array.from({ length: Math.ceil(ids.length / THREADS_PER_REQUEST) }, (_, batch) => {
          const thread = ids.slice(batch * THREADS_PER_REQUEST, (batch + 1) * THREADS_PER_REQUEST);
          const params = toParams({ thread, width }).concat(state.overrides);
          return client.timelinePart("tracks", params, signal);
        }),
      );
    /** @param {TracksReply[]} replies */
    const onReply = (replies) => {
      this.#replies = replies;
      this.#paint();
    };
    // The view reports a failing server; the next change of state asks again.
    this.#loader.load([ids, state.overrides], request, onReply, () => {});
  }

  #paint() {
    const widthPx = this.#rulerCell.clientWidth;
    const { duration_ns } = this.#session.trace;
    if (!widthPx) return;
    paintRuler(
      prepare(this.#ruler, widthPx, RULER_PX),
      { leftNs: 0, rightNs: Math.max(duration_ns, 1) },
      widthPx,
    );
    const tracks = new Map(
      this.#replies.flatMap((reply) => reply.tracks).map((track) => [track.thread, track]),
    );
    for (const [thread, { canvas }] of this.#rows) {
      const track = tracks.get(thread.id);
      const context = prepare(canvas, widthPx, TRACK_PX);
      const assumedShare = thread.assumed_ns / duration_ns;
      if (track) paintTrack(context, widthPx, track, this.#replies[0].category_names, assumedShare);
    }
  }
}
