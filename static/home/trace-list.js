// The stored traces: searched, filtered by label and paged, with all of that in the URL.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { messageOf, requestJson, withParams } from "../api/request.js";
import { formatAge, formatCount, formatDuration, formatSize } from "../logic/format.js";
import { toParams } from "../logic/state.js";
import { labelTexts } from "../logic/trace-labels.js";
import { askToDelete } from "../ui/delete.js";
import { byId, element, fill, iconButton } from "../ui/dom.js";
import { editTrace } from "../ui/edit-trace.js";
import { icon } from "../ui/icons.js";
import { Ticks } from "./ticks.js";

/** @import { Entry } from "../api/types.js" */

/** @typedef {{ q: string, label: string[], offset: number }} Filter */

const PAGE_SIZE = 20;
const TYPING_PAUSE_MS = 150;

/** @returns {Filter} */
function filterInUrl() {
  const params = new URLSearchParams(location.search);
  return {
    q: params.get("q") ?? "",
    label: params.getAll("label"),
    offset: Math.max(0, parseInt(params.get("offset") ?? "") || 0),
  };
}

export class TraceList {
  #loader = new Loader();
  #search = /** @type {HTMLInputElement} */ (byId("filter"));
  #timer = 0;
  #renderAgain = () => {};
  #ticks = new Ticks(() => this.#renderAgain());

  constructor() {
    this.#search.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(
        () => this.#go({ q: this.#search.value, offset: 0 }, "replaceState"),
        TYPING_PAUSE_MS,
      );
    });
    // Coming back from a trace may restore the page as it was, without the newest upload.
    addEventListener("pageshow", (event) => event.persisted && this.reload());
    addEventListener("popstate", () => this.#restore());
    this.#restore();
  }

  reload() {
    const filter = filterInUrl();
    const text = filter.q.trim();
    const typedLabel = /^[^\s=]+=./.test(text);
    const params = toParams({
      ...filter,
      ...(typedLabel ? { q: "", label: [...filter.label, text] } : { q: text }),
      limit: PAGE_SIZE,
    });
    const url = withParams(`${page.base}/api/v1/traces`, params);
    this.#loader.cancel();
    this.#loader.load(
      url,
      (signal) => requestJson(url, { signal }),
      (reply) => {
        this.#renderAgain = () => this.#render(filter, reply);
        this.#renderAgain();
      },
      (error) => {
        const retry = element(
          "button",
          { class: "link", onclick: () => this.reload() },
          "Try again",
        );
        fill(byId("traces"), element("p", { class: "empty error" }, `${messageOf(error)} `, retry));
      },
    );
    fill(
      byId("label-filters"),
      filter.label.map((label) => this.#filterChip(label)),
    );
  }

  #restore() {
    this.#search.value = filterInUrl().q;
    this.reload();
  }

  /**
   * @param {Partial<Filter>} change
   * @param {"pushState" | "replaceState"} [step]
   */
  #go(change, step = "pushState") {
    const filter = { ...filterInUrl(), ...change };
    history[step](
      null,
      "",
      withParams(location.pathname, toParams({ ...filter, offset: filter.offset || null })),
    );
    this.reload();
  }

  /**
   * @param {Filter} filter
   * @param {{ traces: Entry[], total: number }} reply
   */
  #render({ q, label, offset }, { traces, total }) {
    if (!traces.length && offset > 0) {
      this.#go(
        { offset: Math.max(0, Math.ceil(total / PAGE_SIZE) - 1) * PAGE_SIZE },
        "replaceState",
      );
      return;
    }
    const nothing =
      q || label.length ? "No trace matches." : "No traces yet. They stay here once uploaded.";
    const rows = element(
      "ul",
      { class: "traces" },
      traces.map((entry) => this.#row(entry)),
    );
    fill(byId("traces"), traces.length ? rows : element("p", { class: "empty muted" }, nothing));
    /** @type {(text: string, to: number, disabled: boolean) => HTMLElement} */
    const turn = (text, to, disabled) =>
      element(
        "button",
        { disabled, "data-focus": text, onclick: () => this.#go({ offset: to }) },
        text,
      );
    fill(
      byId("pages"),
      total > traces.length && [
        element(
          "span",
          { class: "muted" },
          `${formatCount(offset + 1)}–${formatCount(offset + traces.length)} of ${formatCount(total)}`,
        ),
        turn("Newer", Math.max(0, offset - PAGE_SIZE), offset === 0),
        turn("Older", offset + PAGE_SIZE, offset + traces.length >= total),
      ],
    );
  }

  /** @param {Entry} entry */
  #row(entry) {
    const uploaded = new Date(entry.uploaded_at);
    const facts = [
      entry.app_packages[0],
      entry.mode,
      formatDuration(entry.duration_ns),
      formatSize(entry.size_bytes),
    ];
    const title = element(
      "a",
      { class: "clipped", href: `${page.base}/t/${entry.id}`, title: entry.title },
      entry.title,
    );
    const pin =
      entry.pinned &&
      element(
        "span",
        { class: "row muted", role: "img", title: "Pinned", "aria-label": "Pinned" },
        icon("pin"),
      );
    const onDeleted = () => {
      this.#ticks.forget(entry.id);
      this.reload();
    };
    return element(
      "li",
      {},
      this.#ticks.checkbox(entry),
      element(
        "div",
        { class: "trace-text" },
        element("div", { class: "row" }, title, pin),
        element("p", { class: "muted clipped" }, facts.filter(Boolean).join(" · ")),
      ),
      element(
        "div",
        { class: "row trace-labels" },
        labelTexts(entry.labels).map((label) => this.#labelChip(label)),
      ),
      this.#ticks.sideSwitch(entry),
      element(
        "time",
        { class: "muted number", datetime: entry.uploaded_at, title: uploaded.toLocaleString() },
        formatAge(uploaded, new Date()),
      ),
      page.canWrite && [
        iconButton("edit", `Edit ${entry.title}`, () => editTrace(entry, () => this.reload()), {
          "data-focus": entry.id,
        }),
        iconButton("trash", `Delete ${entry.title}`, () =>
          askToDelete({ ...entry, kind: "trace" }, onDeleted),
        ),
      ],
    );
  }

  /** @param {string} label */
  #labelChip(label) {
    const onclick = () =>
      this.#go({ label: [...new Set([...filterInUrl().label, label])], offset: 0 });
    return element(
      "button",
      { class: "badge", title: `Show only traces with ${label}`, onclick },
      element("span", { class: "clipped" }, label),
    );
  }

  /** @param {string} label */
  #filterChip(label) {
    const onclick = () =>
      this.#go({ label: filterInUrl().label.filter((other) => other !== label), offset: 0 });
    return element(
      "button",
      { class: "badge active", "aria-label": `Stop filtering by ${label}`, onclick },
      label,
      icon("close"),
    );
  }
}
