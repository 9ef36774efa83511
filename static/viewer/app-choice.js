// The top bar's choices for a system trace: the app, and the source of the stacks.

import { withParams } from "../api/request.js";
import { shownApp } from "../logic/selection.js";
import { parseState, stateParams } from "../logic/state.js";
import { element } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { menuButton } from "../ui/menu.js";
import { segmented } from "../ui/widgets.js";

/** @import { State } from "../logic/state.js" */
/** @import { Session } from "../views/session.js" */

/** @type {Record<string, { label: string, title: string }>} */
const SOURCES = {
  methods: { label: "Methods", title: "The method trace that the file includes" },
  samples: { label: "Samples", title: "The sampled call stacks" },
  sections: { label: "Sections", title: "The trace sections of Android and of the app" },
};

/**
 * Another app or source has other threads and names, so the page is loaded again without those.
 * @param {Session} session
 * @param {Partial<State>} kept
 */
function reopen({ trace, state: { tab, theme } }, kept) {
  location.assign(withParams(trace.id, stateParams({ ...parseState(""), tab, theme, ...kept })));
}

/** @param {Session} session */
export function appMenu(session) {
  const { trace } = session;
  const { other_apps: others = [], pids = [] } = trace;
  const title = `${shownApp(trace)}, process ${pids.join(", ")}`;
  const name = element("span", { class: "clipped" }, shownApp(trace));
  if (!others.length) return element("span", { class: "app-name", title }, name);
  return menuButton({ class: "quiet app-name", title }, [name, icon("chevron")], () => [
    "Other apps in this trace",
    ...others.map(({ name, pid }) => ({
      label: name,
      hint: `Process ${pid}`,
      run: () => reopen(session, { overrides: [["app", name]] }),
    })),
  ]);
}

/** @param {Session} session */
export function sourceSwitch(session) {
  const { sources = [], source: shown = "" } = session.trace;
  /** @param {string} source */
  function choose(source) {
    const { range, fromNs, toNs, overrides } = session.state;
    const apps = overrides.filter(([name]) => name === "app");
    if (source !== shown)
      reopen(session, { range, fromNs, toNs, overrides: [...apps, ["source", source]] });
  }
  return (
    sources.length > 1 &&
    segmented(
      "Source",
      sources.map((name) => [name, SOURCES[name].label, { title: SOURCES[name].title }]),
      shown,
      choose,
    )
  );
}
