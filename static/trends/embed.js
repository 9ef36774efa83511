// The page at /embed/trends: the charts alone, for a frame in someone else's page.

import { Loader } from "../api/loader.js";
import { RequestError, messageOf } from "../api/request.js";
import { comparisonUrl, requestSeries } from "../api/trends.js";
import { leaveWheelToHost, refreshWhileIdle } from "../embed/frame.js";
import { applyTheme, byId, element, fill } from "../ui/dom.js";
import { addressWith, chosen, paramsNamed, shownParams } from "./address.js";
import { TrendChart } from "./chart.js";

/** @import { Series } from "../api/trend-types.js" */
/** @import { Params } from "../api/types.js" */

/** As many as one picture holds. */
const MAX_SERIES = 12;
const MIN_CHART_PX = 170;
const NEW_TAB = { target: "_blank", rel: "noopener noreferrer" };

const view = byId("view");
const loader = new Loader();
/** @type {Params} */
const params = [...shownParams(), ...paramsNamed("signature"), ["limit", MAX_SERIES]];

/**
 * @param {Series} series
 * @param {string} build
 */
const buildAddress = (series, build) => addressWith({ series: series.id, build, title: null });

const chart = new TrendChart({
  heightPx: (count) => (count > 1 ? Math.max(innerHeight / count, MIN_CHART_PX) : innerHeight),
  onPick(series, index) {
    element("a", { href: buildAddress(series, series.builds[index].build), ...NEW_TAB }).click();
  },
  stepLink: (series, { compare, build }) => ({
    href: compare ? comparisonUrl(compare) : buildAddress(series, build),
    ...NEW_TAB,
  }),
  onOutdated: load,
  onFailure: showFailure,
});

/**
 * A chart outlasts an outage, with a note that it may be behind. One that is refused must go.
 * @param {unknown} error
 */
function showFailure(error) {
  const isRefused = error instanceof RequestError && error.status >= 400 && error.status < 500;
  const keepsChart = !isRefused && chart.element.isConnected;
  byId("behind").hidden = !keepsChart;
  byId("behind").title = messageOf(error);
  if (keepsChart) return;
  chart.clear();
  fill(view, element("p", { class: "empty", role: "alert" }, messageOf(error)));
}

function load() {
  loader.cancel();
  loader.load(
    params,
    (signal) => requestSeries(params, signal),
    (series) => {
      byId("behind").hidden = true;
      if (!chart.element.isConnected) fill(view, chart.element);
      chart.show(series, [...params, ...paramsNamed("theme", "title")]);
    },
    showFailure,
  );
}

applyTheme(chosen("theme"));
byId("full-view").setAttribute("href", addressWith({ title: null }));
leaveWheelToHost();
refreshWhileIdle(load);
load();
