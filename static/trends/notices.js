// What stands in for the series when there are none to show.

import { RequestError, messageOf } from "../api/request.js";
import { element } from "../ui/dom.js";
import { choose, chosen, linkTo } from "./address.js";

function allSeriesLink() {
  const names = [...new URLSearchParams(location.search).keys()].filter((name) => name !== "theme");
  const nothing = Object.fromEntries(names.map((name) => [name, null]));
  return element("a", { class: "button", ...linkTo(nothing) }, "Show all series");
}

export function noMatchCard() {
  const isOne = chosen("series") !== null;
  return element(
    "div",
    { class: "card message", role: "status" },
    element("h2", {}, isOne ? "This series has no builds to show" : "No series matches"),
    element(
      "p",
      {},
      isOne
        ? "Its builds may lie outside the chosen time, or they were deleted."
        : "No build has results that pass all of these filters.",
    ),
    allSeriesLink(),
  );
}

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
export function failureCard(error, retry) {
  const isUnknownMethod = error instanceof RequestError && error.code === "no_such_method";
  const action = isUnknownMethod
    ? element("button", { onclick: () => choose({ method: null }) }, "Back to the metrics")
    : element("button", { onclick: retry }, "Try again");
  return element(
    "div",
    { class: "card message", role: "alert" },
    element("h2", {}, isUnknownMethod ? "No such method" : "The trends could not be loaded"),
    element("p", {}, messageOf(error)),
    element("div", { class: "row" }, action, allSeriesLink()),
  );
}
