// Choosing a compilation profile: it colours the charts, and its coverage replaces their legend.

import { fileTitle } from "../api/files.js";
import { listAll } from "../api/lists.js";
import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { messageOf, requestJson } from "../api/request.js";
import { Coverage, STANDING_LABELS } from "../logic/coverage.js";
import { counted, formatCount, formatDuration, formatPercent } from "../logic/format.js";
import { element, fill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { swatch } from "../views/method-parts.js";

/** @import { CoverageFrames, ListedProfile } from "../api/profiles.js" */
/** @import { Params } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

/** @param {Session} session */
function showsChart({ state }) {
  return state.tab === "flame" || state.tab === "timeline";
}

/**
 * @param {Session} session
 * @param {HTMLElement} place
 */
async function mountChoice(session, place) {
  // If the list fails to load, no profile is offered. The views report a failing server.
  const profiles = /** @type {ListedProfile[]} */ (await listAll("profiles").catch(() => []));
  const select = element("select", { "aria-label": "Colour by" });
  select.addEventListener("change", () => session.update({ profile: select.value || null }));
  fill(place, select);
  const choices = new Map(profiles.map((profile) => [profile.id, fileTitle(profile)]));
  session.subscribe(() => {
    const { profile } = session.state;
    if (profile && !choices.has(profile)) choices.set(profile, profile.slice(0, 8));
    if (select.options.length !== choices.size + 1) {
      const options = [...choices].map(([value, title]) =>
        element("option", { value }, `Coverage by ${title}`),
      );
      fill(select, element("option", { value: "" }, "Colour by category"), options);
    }
    select.value = profile ?? "";
    place.hidden = !choices.size || !showsChart(session);
  });
}

/**
 * @param {CoverageFrames} reply
 * @param {string} rulesUrl
 * @param {string} profileId
 */
function legendItems(reply, rulesUrl, profileId) {
  const { covered_methods, total_methods, covered_self_ns, total_self_ns, caveats, warnings } =
    reply;
  /** @type {(standing: keyof STANDING_LABELS, note?: string) => HTMLElement} */
  const item = (standing, note) =>
    element(
      "span",
      { class: "row", "data-standing": standing },
      swatch(standing),
      STANDING_LABELS[standing],
      note && element("span", { class: "muted" }, note),
    );
  const missing = total_methods - covered_methods;
  const shares = `${formatPercent(covered_methods, total_methods)} of methods, ${formatPercent(covered_self_ns, total_self_ns)} of self time`;
  return [
    item("covered", `${formatCount(covered_methods)} · ${shares}`),
    item("missing", `${formatCount(missing)} · ${formatDuration(total_self_ns - covered_self_ns)}`),
    item("uncounted"),
    element(
      "p",
      { class: "caveats muted" },
      caveats.join(" "),
      missing > 0 &&
        !warnings.some(({ code }) => code === "needs_mapping") &&
        element(
          "a",
          { href: rulesUrl, download: "" },
          `Export ${counted(missing, "missing rule")}`,
        ),
      element("a", { href: `${page.base}/p/${encodeURIComponent(profileId)}` }, "Open the profile"),
    ),
    ...warnings.map(({ message }) =>
      element("span", { class: "badge warning" }, icon("warning"), message),
    ),
  ];
}

/**
 * @param {Session} session
 * @param {HTMLElement} choice
 * @param {HTMLElement} legend
 */
export function mountCoverage(session, choice, legend) {
  const loader = new Loader();
  /** @type {string | null} */
  let shownProfile = null;
  /** @type {string | null} A failed request is not retried until a different one has been made. */
  let failedUrl = null;

  /** @param {Coverage | null} coverage */
  function apply(coverage) {
    if (coverage === session.coverage) return;
    session.coverage = coverage;
    session.refresh();
  }

  session.subscribe(() => {
    const { profile } = session.state;
    legend.hidden = !profile || !showsChart(session);
    if (profile !== shownProfile) {
      shownProfile = profile;
      failedUrl = null;
      loader.cancel();
      fill(legend, element("span", { class: "muted" }, "Reading the profile…"));
      apply(null);
    }
    if (!profile || legend.hidden) return;
    const selection = session.query.filter(([name]) => name !== "search");
    /** @type {Params} */
    const params = [...selection, ["profile", profile]];
    const urlOf = (/** @type {string} */ format) =>
      session.client.url("coverage", [...params, ["format", format]]);
    const url = urlOf("frames");
    if (url === failedUrl) return;
    failedUrl = null;
    loader.load(
      url,
      (signal) => requestJson(url, { signal }),
      (/** @type {CoverageFrames} */ reply) => {
        fill(legend, legendItems(reply, urlOf("rules"), profile));
        apply(new Coverage(reply.frames));
      },
      (error) => {
        failedUrl = url;
        fill(legend, element("span", { class: "error", role: "alert" }, messageOf(error)));
        apply(null);
      },
    );
  });
  mountChoice(session, choice);
}
