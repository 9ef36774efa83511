// The Share menu.

import { page } from "../api/page.js";
import { CATEGORY_LABELS } from "../logic/categories.js";
import { viewMarkdown } from "../logic/markdown.js";
import { readFrame } from "../logic/scene.js";
import { describeScope, describeTransform, isSystemTrace, shownApp } from "../logic/selection.js";
import { describeCounts } from "../logic/trace-set.js";
import { copyText } from "../ui/clipboard.js";
import { openLinkList } from "../ui/link-list.js";
import { barMenuButton } from "../ui/menu.js";
import { stackIsInverted } from "../views/frame-menu.js";
import { onAllPaths } from "../views/method-parts.js";
import { copyEmbedCode, offerNewestEmbedCode } from "./embed-code.js";
import { FIREFOX_PROFILER, PERFETTO, openIn } from "./other-viewers.js";
import { offerPublicLink } from "./public-link.js";

/** @import { MethodRow } from "../api/types.js" */
/** @import { Picked } from "../logic/scene.js" */
/** @import { MenuItem } from "../ui/menu.js" */
/** @import { Session } from "../views/session.js" */

const MARKDOWN_METHODS = 10;

/** @param {Session} session */
export function shareButton(session) {
  return barMenuButton("link", "Share", () => {
    const signed = page.needsToken
      ? `Anyone with it can see this ${session.trace.set ? "set" : "trace"}`
      : "An iframe for a dashboard or a wiki";
    /** @type {MenuItem[]} */
    const items = [
      {
        label: "Copy link",
        hint: page.needsToken ? "To exactly this view. It needs a sign-in" : "To exactly this view",
        run: () => copyText(session.link, "Link"),
      },
      {
        label: "Copy as Markdown",
        hint: "The numbers, the stack and the link",
        run: () => copyMarkdown(session),
      },
    ];
    // Signing a link needs write access.
    const canSign = page.canWrite && page.needsToken;
    if (canSign)
      items.push({
        label: "Copy a public link…",
        hint: "Opens without a sign-in, until it expires",
        run: () => offerPublicLink(session),
      });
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
    if (canSign)
      items.push({ label: "Public links…", hint: "See them all, or end one", run: openLinkList });
    // The other viewers need calls in time order.
    if (session.trace.set) return items;
    items.push(null, {
      label: "Open in Firefox Profiler",
      hint: "Passed on inside your browser",
      run: () => openIn(FIREFOX_PROFILER, session),
    });
    if (isSystemTrace(session.trace))
      items.push({
        label: "Open in Perfetto",
        hint: "The original file, with every process",
        run: () => openIn(PERFETTO, session),
      });
    return items;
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
  return { frame: readFrame(reply.method, false), stack: [], ...onAllPaths(reply.method, reply) };
}

/** @param {Session} session */
async function copyMarkdown(session) {
  const { trace, state, link } = session;
  const scope = [
    isSystemTrace(trace) ? shownApp(trace) : "",
    trace.set ? `the sum of ${describeCounts(trace.set)}` : "",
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
