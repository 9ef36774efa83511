// The dialog that chooses a set's threads by name. Each choice is a merge, so it waits for a button.

import { formatDuration, formatPercent } from "../logic/format.js";
import { rankThreads, selectedThreads } from "../logic/selection.js";
import { openForm } from "../ui/dialog.js";
import { element } from "../ui/dom.js";
import { dataTable } from "../ui/widgets.js";

/** @import { Thread } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

/** @param {Session} session */
export function chooseThreads(session) {
  const { trace, state } = session;
  const selected = new Set(selectedThreads(trace, state));

  /** @param {Thread} thread */
  function threadRow(thread) {
    const { name, traces = 0, cpu_ns, wall_ns } = thread;
    const checked = selected.has(thread);
    const box = element("input", { type: "checkbox", checked, "aria-label": `Include ${name}` });
    // This also submits the form.
    const onclick = () => rows.forEach((other) => (other.box.checked = other.box === box));
    const row = element(
      "tr",
      {},
      element("td", {}, box),
      element("td", { class: "wide fitted" }, element("button", { class: "link clipped", title: `Show only ${name}`, onclick }, name)),
      element("td", { class: "number" }, formatPercent(traces, trace.set?.trace_count ?? 0)),
      element("td", { class: "number" }, formatDuration(cpu_ns ?? wall_ns ?? 0)),
    );
    return { thread, box, row };
  }

  /** @type {{ thread: Thread, box: HTMLInputElement, row: HTMLElement }[]} */
  const rows = rankThreads(trace.threads).map(threadRow);
  const all = element("input", {
    type: "checkbox",
    "aria-label": "All threads",
    checked: selected.size === rows.length,
    onchange: () => rows.forEach(({ box, row }) => (box.checked = all.checked && !row.hidden)),
  });
  const filter = element("input", { type: "search", placeholder: "Find a thread", "aria-label": "Find a thread" });
  filter.addEventListener("input", () => {
    const text = filter.value.trim().toLowerCase();
    for (const { thread, row } of rows) row.hidden = !thread.name.toLowerCase().includes(text);
  });
  // Enter would press the form's first button, even if the filter has hidden its row.
  filter.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    rows.find(({ row }) => !row.hidden)?.row.querySelector("button")?.click();
  });
  const heads = [
    element("th", {}, all),
    element("th", { class: "wide" }, "Thread"),
    element("th", { class: "number" }, "Traces"),
    element("th", { class: "number" }, trace.clocks.includes("cpu") ? "CPU" : "Wall"),
  ];
  const table = dataTable(heads, rows.map(({ row }) => row));
  openForm({
    title: "Choose threads",
    action: "Show the ticked threads",
    content: [filter, element("div", { class: "thread-choice" }, table)],
    async submit() {
      const ticked = rows.filter(({ box }) => box.checked).map(({ thread }) => thread);
      if (!ticked.length) throw new Error("Tick at least one thread.");
      const isDefault = ticked.length === 1 && ticked[0].main;
      const names = ticked.length === rows.length ? ["all"] : ticked.map(({ name }) => name);
      session.update({ threads: isDefault ? [] : names });
    },
  });
}
