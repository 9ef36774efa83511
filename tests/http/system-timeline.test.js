// The parts of the timeline route that a system trace has.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startServer } from "../support/server.js";
import { MAIN, SystemTrace } from "../support/system-traces.js";
import { smallTrace } from "../support/traces.js";

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

/** Resolves to a function that asks for the trace's timeline. */
async function timelineOf(bytes) {
  const { id } = await server.upload(bytes);
  return async (query) => {
    const response = await fetch(`${server.url}/api/v1/traces/${id}/timeline?${query}`);
    assert.equal(response.status, 200);
    return response.json();
  };
}

test("the band merges narrow states by pixel, and is exact once zoomed in", async () => {
  const changes = { 100_000: "running", 200_000: "sleeping" };
  for (let us = 0; us < 100_000; us += 100)
    Object.assign(changes, { [us]: "running", [us + 20]: "runnable" });
  const trace = new SystemTrace().section(MAIN, "work", 0, 200_000).states(MAIN, changes);
  const timeline = await timelineOf(trace.perfetto());

  const { states } = await timeline("width=20");
  assert.deepEqual(states.state, [...Array(10).fill(1), 0]);
  assert.deepEqual(states.merged, [...Array(10).fill(1), 0]);
  assert.deepEqual((await timeline("from=110us&to=210us")).states, {
    start_ns: [100_000, 120_000, 200_000],
    duration_ns: [20_000, 80_000, 20_000],
    state: [0, 1, 0],
    merged: [0, 0, 0],
  });
  assert.deepEqual(await timeline("part=states&method=work"), {
    unknown_ns: 0,
    running_ns: 120e6,
    runnable_ns: 80e6,
    sleeping_ns: 0,
    io_ns: 0,
  });
});

test("asynchronous sections keep their rows in any range, and narrow ones merge", async () => {
  const trace = new SystemTrace().section(MAIN, "work", 0, 100_000);
  trace.async("first", 0, 40_000).async("second", 10_000, 60_000).async("open", 50_000);
  for (let us = 70_000; us < 80_000; us += 10) trace.async("blip", us, us + 5);
  const timeline = await timelineOf(trace.perfetto());
  const rowsOf = ({ calls, frames }) => calls.row.map((row, i) => `${frames.name[calls.frame[i]]} ${row}`);

  const whole = await timeline("part=asynchronous&width=100&search=blip");
  assert.deepEqual(rowsOf(whole), ["first 0", "second 1", "open 0"]);
  assert.deepEqual(whole.calls.flags, [0, 0, 2]);
  assert.deepEqual([whole.blocks.duration_ns, whole.blocks.match], [[9_995_000], [1]]);
  assert.deepEqual(rowsOf(await timeline("part=asynchronous&from=41ms&to=45ms")), ["second 1"]);
  assert.equal((await timeline("part=asynchronous&rows=1")).deeper, true);
});

test("a method trace has none of them", async () => {
  const timeline = await timelineOf(smallTrace());
  assert.equal((await timeline("")).states, null);
  assert.deepEqual((await timeline("part=asynchronous")).calls.row, []);
  assert.deepEqual((await timeline("part=frames")).frames, []);
  assert.equal((await timeline("part=states")).running_ns, 0);
});
