import assert from "node:assert/strict";
import { test } from "node:test";
import { Loader } from "../../static/api/loader.js";
import { withParams } from "../../static/api/request.js";
import { toggleCategory } from "../../static/logic/categories.js";
import {
  countBusy,
  queryParams,
  selectedClock,
  selectedThreads,
  threadSelector,
} from "../../static/logic/selection.js";
import { changeState, parseState, stateParams } from "../../static/logic/state.js";

const defaults = parseState("");
const zoom = { leftNs: 10, rightNs: 20 };
const thread = (id, name, cpu_ns) => ({ id, name, cpu_ns, main: name === "main" });
const trace = {
  clocks: ["wall", "cpu"],
  default_thread: 5,
  threads: [thread(1, "pool", 10), thread(2, "pool", 90), thread(3, "7", 50), thread(5, "main", 1)],
};

test("the default state has an empty URL", () => {
  assert.deepEqual(stateParams(defaults), []);
});

test("every part of a state survives the URL", () => {
  const state = {
    tab: "timeline",
    threads: ["a&b", "7"],
    range: "startup",
    fromNs: 0,
    toNs: 5,
    clock: "waiting",
    search: "a+b #|",
    transforms: ["drop:a.b()V", "focus:c.d"],
    categories: ["app", "other"],
    hideIdle: false,
    hideAssumed: false,
    inverted: true,
    fold: false,
    sort: "name",
    method: "名.<init>()V",
    key: 2 ** 44 - 1,
    callNs: 0,
    by: "device",
    openKeys: [1, 2 ** 44 - 1],
    unfoldedKeys: [3],
    zoom,
    flameZoom: { leftNs: 1, rightNs: 2 },
    timelineZoom: { leftNs: 3, rightNs: 4 },
    topRow: 512,
    summaryScope: "tab=summary&thread=a%26b",
    profile: "0123abcd",
    theme: "dark",
    overrides: [["app", "com.example"]],
  };
  assert.deepEqual(parseState(withParams("", stateParams(state))), state);
});

test("nonsense in a URL is read as the default", () => {
  const query =
    "tab=x&clock=sun&from_ns=-1&to=5constructor&select=1e9&zoom=9-3&category=nope&top_row=a";
  assert.deepEqual(parseState(query), defaults);
});

test("a flag is read as the API reads it, and fold=false still means unfolded", () => {
  for (const query of ["unfolded=true", "unfolded=1", "fold=false"])
    assert.deepEqual(stateParams(parseState(query)), [["unfolded", true]]);
  assert.equal(parseState("hide_idle=0").hideIdle, false);
});

test("a range may have units", () => {
  const { fromNs, toNs } = parseState("from=1.5s&to=1750ms");
  assert.deepEqual([fromNs, toNs], [1.5e9, 1.75e9]);
});

test("a change of tab keeps thread, range and selection, and each chart's own zoom", () => {
  const state = {
    ...defaults,
    threads: ["pool"],
    fromNs: 1,
    toNs: 99,
    method: "a.b",
    key: 7,
    zoom,
  };
  const away = changeState(state, { tab: "timeline" });
  assert.deepEqual(away, { ...state, tab: "timeline", zoom: null, flameZoom: zoom });
  assert.deepEqual(changeState(away, { tab: "flame" }), state);
  assert.equal(changeState(changeState(away, { clock: "cpu" }), { tab: "flame" }).zoom, null);
});

test("a transform keeps the method but forgets its path; only the timeline stays zoomed", () => {
  const state = { ...defaults, method: "a.b", key: 7, zoom };
  const change = { transforms: ["focus:a.b"] };
  assert.deepEqual(changeState(state, change), { ...state, ...change, key: null, zoom: null });
  assert.equal(changeState({ ...state, tab: "timeline" }, change).zoom, zoom);
  assert.equal(changeState(state, { search: "x", transforms: [] }).zoom, zoom);
});

test("threads are chosen by name, id or all, and come main first, then by CPU time", () => {
  const ids = (threads) => selectedThreads(trace, { threads }).map(({ id }) => id);
  assert.deepEqual([[], ["pool"], ["3"], ["all"], ["gone"]].map(ids), [
    [5],
    [2, 1],
    [3],
    [5, 2, 3, 1],
    [],
  ]);
});

test("a link names a thread by id only where its name would mislead", () => {
  assert.deepEqual(
    trace.threads.map((each) => threadSelector(trace, each)),
    ["1", "2", "3", "main"],
  );
});

test("a clock that the trace lacks gives way to the one that it has", () => {
  assert.equal(selectedClock({ clocks: ["cpu"] }, { clock: "waiting" }), "cpu");
});

test("idle and assumed time are hidden unless asked for", () => {
  assert.equal(
    withParams("", queryParams(trace, defaults)),
    "?clock=wall&hide_idle=true&hide_assumed=true",
  );
});

test("quiet threads are not shown at first, unless they are main", () => {
  assert.equal(countBusy([thread(1, "main", 0), thread(2, "a", 1000), thread(3, "b", 9)]), 2);
});

test("the legend adds and removes categories", () => {
  assert.deepEqual(toggleCategory(["java"], "app"), ["app", "java"]);
  assert.deepEqual(toggleCategory(["java"], "java"), []);
});

test("a late reply is dropped, a repeated key loads once, and a failed one loads again", async () => {
  const loader = new Loader();
  const [requests, seen] = [[], []];
  const request = () => new Promise((resolve, reject) => requests.push({ resolve, reject }));
  const load = (key) =>
    loader.load(
      key,
      request,
      (reply) => seen.push(reply),
      (error) => seen.push(error),
    );
  ["old", "new", "new"].forEach(load);
  assert.equal(requests.length, 2);
  requests[1].reject("failed");
  requests[0].resolve("late");
  await new Promise(setImmediate);
  load("new");
  requests[2].resolve("fresh");
  await new Promise(setImmediate);
  assert.deepEqual(seen, ["failed", "fresh"]);
});
