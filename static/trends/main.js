// The page at /trends: the list of steps and series, or one series.

import { applyTheme, byId, fill } from "../ui/dom.js";
import { followAddress } from "../ui/history.js";
import { choose, chosen } from "./address.js";
import { Filters } from "./filters.js";
import { Overview } from "./overview.js";
import { SeriesView } from "./series-view.js";
import { exportButton, shareButton } from "./share.js";

const filters = new Filters();
/** Where the page was left, before a reload or a visit to another page. */
let savedScrollPx = history.state?.scrollPx;
const overview = new Overview(filters, () => {
  if (savedScrollPx) scrollTo(0, savedScrollPx);
  savedScrollPx = 0;
});
const seriesView = new SeriesView(filters, () => {
  overview.forget();
  seriesView.forget();
  choose({ build: null, base: null });
});
/** Where the list was left, for the way back from a series. */
let listPlace = { scrollPx: 0, focused: document.activeElement };

const currentView = () => (chosen("series") ? seriesView : overview);

function update() {
  const view = currentView();
  const isNew = !view.element.isConnected;
  if (isNew && overview.element.isConnected)
    listPlace = { scrollPx: scrollY, focused: document.activeElement };
  applyTheme(chosen("theme"));
  document.title = "Trends · artflame";
  filters.update();
  if (isNew) {
    fill(byId("view"), view.element);
    for (const each of [overview, seriesView]) each.forget();
  }
  view.update();
  if (!isNew) return;
  const focused = view === overview ? listPlace.focused : byId("view");
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  scrollTo(0, view === overview ? listPlace.scrollPx : 0);
}

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.closest("input, select, dialog");
  if (event.key === "/" && !isTyping && filters.focusSearch()) event.preventDefault();
});
// A tab that was left open overnight, or restored by Back, catches up.
document.addEventListener("visibilitychange", () => document.hidden || currentView().reload());

history.scrollRestoration = "manual";
addEventListener("scrollend", () => history.replaceState({ scrollPx: scrollY }, ""));
byId("view").before(filters.element);
fill(
  byId("controls"),
  shareButton(() => (chosen("series") && seriesView.series?.title) || "Trends"),
  exportButton(),
);
followAddress(update);
