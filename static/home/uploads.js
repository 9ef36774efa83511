// Takes files by drop or by choice, and uploads them one after another.

import { page } from "../api/page.js";
import { requestJson } from "../api/request.js";
import { counted, formatSize } from "../logic/format.js";
import { isMapping } from "../logic/mapping-files.js";
import { toParams } from "../logic/state.js";
import { labelSetTexts } from "../logic/trace-labels.js";
import { byId } from "../ui/dom.js";
import { openExampleMonth } from "../ui/example-month.js";
import { LabelInput } from "../ui/label-input.js";
import { MappingField } from "../ui/mapping-field.js";
import { attempt } from "../ui/toast.js";
import { UploadLine } from "./upload-line.js";
import { uploadResult } from "./upload-result.js";

/** @import { Mapping } from "../api/types.js" */

/** @typedef {{ title: string, label: string[], mapping: string | null }} UploadFields */

/** @param {string} id */
function input(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

function isUploading() {
  return byId("uploads").querySelector("progress") !== null;
}

/** Leaving the page would end its uploads, so links open beside it, and other ways out ask first. */
function protectUploads() {
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a");
    if (link) link.target = isUploading() ? "_blank" : "";
  });
  addEventListener("beforeunload", (event) => isUploading() && event.preventDefault());
}

/**
 * @param {Mapping} mapping
 * @param {number} mappingCount In the same drop.
 * @param {number} otherCount The other files in that drop.
 */
function describeMapping({ labels, other_labels = [], trace_count }, mappingCount, otherCount) {
  const texts = labelSetTexts([labels, ...other_labels]).join(", or with ");
  if (otherCount && mappingCount === 1)
    return `Stored as the mapping of the ${otherCount === 1 ? "file" : "files"} that came with it.`;
  if (mappingCount > 1)
    return "Stored, but not attached, because several mappings came together. Choose one under Edit on each trace.";
  return texts
    ? `Stored. It applies to traces with ${texts}: ${counted(trace_count, "trace")} so far.`
    : "Stored. Give it the labels of its traces with Edit in the list below, or choose it under Edit on a trace.";
}

/**
 * Sends files that were dropped together. A mapping among them goes first, and is attached to the
 * others. It gets the title and the labels only if it comes alone, since they describe the traces.
 * @param {UploadLine[]} lines
 * @param {UploadFields} fields
 * @param {() => void} onStored
 * @returns {Promise<string | null>} The page to open, if there is one and nothing to read first.
 */
async function sendTogether(lines, { title, label, mapping }, onStored) {
  const areMappings = await Promise.all(lines.map(({ file }) => isMapping(file)));
  const mappings = lines.filter((_, i) => areMappings[i]);
  const others = lines.filter((_, i) => !areMappings[i]);
  let mayOpen = others.length === 1 && mappings.length < 2;
  for (const line of mappings) {
    const sent = await line.send("mapping", lines.length === 1 ? toParams({ title, label }) : []);
    mayOpen &&= sent !== null;
    if (!sent) continue;
    if (mappings.length === 1) mapping = sent.reply.id;
    line.say([describeMapping(sent.reply, mappings.length, others.length)]);
    onStored();
  }
  let url = null;
  for (const line of others) {
    const ownTitle = title && others.length > 1 ? `${title}: ${line.file.name}` : title;
    const sent = await line.send("trace", toParams({ title: ownTitle, label, mapping }));
    if (!sent) continue;
    const result = uploadResult(sent.reply, sent.isNew);
    line.say(result.content);
    url = result.url;
    onStored();
  }
  return mayOpen ? url : null;
}

/** @param {(files: File[]) => void} onDrop */
function listenForDrops(onDrop) {
  const { classList } = byId("drop-zone");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("over");
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) classList.remove("over");
  });
  addEventListener("drop", (event) => {
    classList.remove("over");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    onDrop([...event.dataTransfer.files]);
  });
}

/** @param {string} route */
function openExample(route) {
  attempt(async () => {
    const { id } = await requestJson(`${page.base}/api/v1/${route}`, { method: "POST" });
    location.assign(`${page.base}/t/${id}`);
  });
}

/** @param {() => void} onStored */
export function mountUploads(onStored) {
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  const mapping = new MappingField({});
  const labelInput = new LabelInput({ name: "Labels", placeholder: "benchmark=startup, branch=main" });
  byId("upload-labels").replaceWith(labelInput.element);
  byId("upload-options").append(mapping.element);
  byId("upload-options").addEventListener("toggle", () => mapping.load());

  // Someone who has turned to something else on the page is not taken away from it.
  let actionCount = 0;
  for (const type of ["pointerdown", "input"]) addEventListener(type, () => actionCount++);
  protectUploads();

  /** @param {File[]} files */
  async function add(files) {
    const actionsBefore = actionCount;
    const title = input("upload-title").value.trim();
    const fields = { title, label: labelInput.read(), mapping: await mapping.resolve() };
    const lines = files.map((file) => new UploadLine(file));
    byId("uploads").append(...lines.map((line) => line.element));
    const sending = queue.then(() => sendTogether(lines, fields, onStored));
    queue = Promise.allSettled([sending]);
    const url = await sending;
    const isBusy = actionCount > actionsBefore || document.querySelector("dialog[open]");
    if (url && !isBusy && !isUploading()) location.assign(url);
  }

  const chooser = input("files");
  byId("upload-limit").textContent = formatSize(page.maxUploadBytes);
  byId("choose").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const files = [...(chooser.files ?? [])];
    chooser.value = "";
    attempt(() => add(files));
  });
  byId("example").addEventListener("click", () => openExample("example"));
  byId("system-example").addEventListener("click", () => openExample("example/system"));
  byId("trends-example").addEventListener("click", openExampleMonth);
  listenForDrops((files) => attempt(() => add(files)));
}
