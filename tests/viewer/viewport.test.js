import assert from "node:assert/strict";
import { test } from "node:test";
import {
  MIN_SPAN_NS,
  confine,
  lengthOf,
  pan,
  reveal,
  ticks,
  widen,
  zoom,
} from "../../static/logic/viewport.js";

const span = (leftNs, rightNs) => ({ leftNs, rightNs });
const bounds = span(0, 1e6);

test("zooming keeps the time under the anchor in place", () => {
  assert.deepEqual(zoom(bounds, bounds, 2, 0.2), span(1e5, 6e5));
  assert.deepEqual(zoom(span(1e5, 6e5), bounds, 0.5, 0.2), bounds);
});

test("zooming stops at both limits, without drifting", () => {
  const closest = span(5000, 5000 + MIN_SPAN_NS);
  assert.deepEqual(zoom(closest, bounds, 10, 0.9), closest);
  assert.deepEqual(zoom(span(8e5, 9e5), bounds, 0.001, 0.5), bounds);
});

test("panning stops at the ends and keeps its length", () => {
  assert.deepEqual(pan(span(1e5, 3e5), bounds, 0.5), span(2e5, 4e5));
  assert.deepEqual(pan(span(1e5, 3e5), bounds, -3), span(0, 2e5));
  assert.deepEqual(pan(span(1e5, 3e5), bounds, 30), span(8e5, 1e6));
});

test("a call without duration, or a trace shorter than the closest zoom, can be shown", () => {
  assert.equal(lengthOf(confine(span(7000, 7000), bounds)), MIN_SPAN_NS);
  assert.deepEqual(confine(span(0, 1), span(0, 10)), span(0, 10));
});

test("widening gives whole nanoseconds within the bounds", () => {
  assert.deepEqual(widen(span(100.5, 1100.5), bounds, 0.25), span(0, 1351));
});

test("revealing moves only for what is out of view", () => {
  const view = span(0, 1e5);
  assert.equal(reveal(view, bounds, span(9e4, 5e5)), view);
  assert.deepEqual(reveal(view, bounds, span(5e5, 5.2e5)), span(4.6e5, 5.6e5));
});

test("ticks are round, and no more than asked for", () => {
  assert.deepEqual(ticks(span(1300, 9100), 4), { stepNs: 2000, timesNs: [2000, 4000, 6000, 8000] });
  assert.equal(ticks(span(0, 6.3e9), 10).stepNs, 1e9);
});
