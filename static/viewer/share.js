// The Share menu.

import { page } from "../api/page.js";
import { CATEGORY_LABELS } from "../logic/categories.js";
import { viewMarkdown } from "../logic/markdown.js";
import { readFrame } from "../logic/scene.js";
import { describeScope, describeTransform, timeShown } from "../logic/selection.js";
import { copyText } from "../ui/clipboard.js";
import { barMenuButton } from "../ui/menu.js";
import { stackIsInverted } from "../views/frame-menu.js";
import { copyEmbedCode, offerNewestEmbedCode } from "./embed-code.js";
import { openInFirefoxProfiler } from "./firefox-profiler.js";

/** @import { MethodRow } from "../api/types.js" */
/** @import { Picked } from "../logic/scene.js" */
/** @import { MenuItem } from "../ui/menu.js" */
/** @import { Session } from "../views/session.js" */

const MARKDOWN_METHODS = 10;

/** @param {Session} session */
export function shareButton(session) {
  return barMenuButton("link", "Share", () => {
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
        run: () => copyEmbedCode(session),
      });
    if (page.canWrite && Object.keys(session.trace.labels).length) {
      items.push({
        label: "Embed the newest…",
        hint: "Always shows the newest trace with these labels",
        run: () => offerNewestEmbedCode(session),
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
    call: null,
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
