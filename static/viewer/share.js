// The Share menu.

import { requestJson, withParams } from "../api/request.js";
import { CATEGORY_LABELS } from "../logic/categories.js";
import { embedCode, viewMarkdown } from "../logic/markdown.js";
import { readFrame } from "../logic/scene.js";
import { describeScope, describeTransform, timeShown } from "../logic/selection.js";
import { stateParams, toParams } from "../logic/state.js";
import { labelTexts } from "../logic/trace-labels.js";
import { copyText } from "../ui/clipboard.js";
import { menuButton } from "../ui/menu.js";
import { page } from "../ui/page.js";
import { stackIsInverted } from "../views/frame-menu.js";
import { openInFirefoxProfiler } from "./firefox-profiler.js";

/** @import { MethodRow } from '../api/types.js' */
/** @import { Picked } from '../logic/scene.js' */
/** @import { MenuItem } from '../ui/menu.js' */
/** @import { Session } from '../views/session.js' */

const MARKDOWN_METHODS = 10;

/** @param {Session} session */
export function shareButton(session) {
  return menuButton("link", "Share", () => {
    const labels = labelTexts(session.trace.labels).join(", ");
    const signed = page.needsToken
      ? "Anyone with it can see this trace"
      : "An iframe for a dashboard or a wiki";
    /** @type {MenuItem[]} */
    const items = [
      {
        label: "Copy link",
        hint: "To exactly this view",
        run: () => copyText(session.link, "Link"),
      },
      {
        label: "Copy as Markdown",
        hint: "The numbers, the stack and the link",
        run: () => copyMarkdown(session),
      },
    ];
    // Signing a link takes the right to write.
    if (page.canWrite)
      items.push({
        label: "Copy embed code",
        hint: signed,
        run: () => copyEmbedCode(session, false),
      });
    if (page.canWrite && labels) {
      items.push({
        label: "Copy embed code for the newest",
        hint: `Always the newest trace with ${labels}`,
        run: () => copyEmbedCode(session, true),
      });
    }
    return [
      ...items,
      null,
      {
        label: "Open in Firefox Profiler",
        hint: "Passed on inside your browser",
        run: () => openInFirefoxProfiler(session),
      },
    ];
  });
}

/**
 * The selected path, or else the selected method, or else the heaviest methods.
 * @param {Session} session
 * @returns {Promise<Picked | MethodRow[]>}
 */
async function markdownSubject({ picked, state, client, query }) {
  if (picked) return picked;
  const reply = state.method
    ? await client.query("method", [...query, ["method", state.method], ["limit", 1]])
    : null;
  if (!reply?.method)
    return (await client.query("methods", [...query, ["limit", MARKDOWN_METHODS]])).methods;
  const { method } = reply;
  const share = { ns: method.total_ns, wholeNs: reply.total_ns, whole: timeShown(reply.clock) };
  return {
    frame: readFrame(method, false),
    stack: [],
    times: method,
    ...share,
    calls: method.calls,
    startNs: null,
    flags: 0,
  };
}

/** @param {Session} session */
async function copyMarkdown(session) {
  const { trace, state, link } = session;
  const scope = [
    describeScope(trace, state),
    state.hideIdle ? "idle time hidden" : "",
    ...state.transforms.map(describeTransform),
    state.categories.length
      ? `only ${state.categories.map((name) => CATEGORY_LABELS[name]).join(", ")}`
      : "",
    state.search && `search: ${state.search}`,
  ].filter(Boolean);
  const subject = await markdownSubject(session);
  await copyText(
    viewMarkdown({
      title: trace.title,
      url: link,
      scope,
      inverted: stackIsInverted(session),
      subject,
    }),
    "Markdown",
  );
}

/**
 * @param {Session} session
 * @param {boolean} newest
 */
async function copyEmbedCode({ trace, state }, newest) {
  const id = newest ? "latest" : trace.id;
  const labels = newest ? trace.labels : {};
  // Times mean nothing in another run.
  const view = newest ? { ...state, fromNs: null, toNs: null, zoom: null, callNs: null } : state;
  const params = toParams({ label: labelTexts(labels) }).concat(stateParams(view));
  if (page.needsToken) {
    const body = newest ? { trace: id, labels } : { trace: id };
    params.push([
      "signature",
      (await requestJson(`${page.base}/api/v1/links`, { method: "POST", body })).signature,
    ]);
  }
  await copyText(
    embedCode(withParams(`${page.publicUrl}/embed/${id}`, params), trace.title),
    "Embed code",
  );
}
