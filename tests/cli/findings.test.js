// `artflame findings`. tests/unit/findings.c has the arithmetic.
import assert from "node:assert/strict";
import { test } from "node:test";
import { APP, launch } from "../support/builds.js";
import { file, json, output, run } from "../support/cli.js";
import { call, noRecordsTrace, repeat, writeTrace } from "../support/traces.js";

const trace = file("launch.trace", launch());

test("the text ranks the findings, blames the app, and says what is missing", () => {
  const text = output("findings", trace);
  assert.match(text, /Binding the application +- +- {2}missing from the recording/);
  assert.match(text, /Start-up: 143.0 ms, from 10.0 ms to 153.0 ms\n/);
  assert.match(text, /Launching the activity +113.0 ms +65.0 ms {2}com.example.shop.MainActivity\n/);
  assert.match(text, /1 of 2 frames took longer than 16.7 ms/);
  assert.match(
    text,
    /48.0 ms {2}Binder calls, in 12 calls\n +48.0 ms from com.example.shop.Prices.lookUp/,
  );
  assert.match(text, /Longest stretch[^]*Binder calls[^]*Slowest frame[^]*Layout inflation/);
  assert.match(text, /Tracing every call inflates these times/);
});

test("the selection applies, and a limit keeps the largest", () => {
  const rules = (...args) => json("findings", trace, ...args).findings.map(({ rule }) => rule);
  assert.deepEqual(rules("--limit", "2"), ["long_stretch", "binder"]);
  assert.deepEqual(rules("--clock", "cpu"), ["long_stretch", "slow_frame", "inflation", "unexplained"]);
  assert.deepEqual(rules("--from", "124ms"), ["slow_frame", "unexplained"]);
});

test("--range startup selects the launch in every command, and says how long it is", () => {
  assert.match(output("top", trace, "--range", "startup"), /^Start-up of 143.0 ms · main · 10.0 ms to/);
  assert.equal(json("top", trace, "--range", "startup", "--hide-idle").total_ns, 138e6);
  const folded = output("convert", trace, "--format", "folded", "--range", "startup");
  assert.equal(folded.match(/\d+$/gm).reduce((sum, ns) => sum + Number(ns), 0), 143e6);
  assert.deepEqual(json("info", trace).launch, { from_ns: 10e6, to_ns: 153e6, status: "recorded" });

  const threads = [{ name: "main", steps: [call(`${APP}.Ticker.tick`, 5)] }];
  const refusal = run(["top", file("scroll.trace", writeTrace({ threads })), "--range", "startup"]);
  assert.equal(refusal.status, 1);
  assert.match(refusal.stderr, /holds no launch/);
});

test("a launch far from both ends of a long trace has its exact range and first frame", () => {
  const messages = repeat(300000, call(`${APP}.Ticker.tick`, 1));
  const frame = (us) =>
    call("android.view.Choreographer.doFrame", call("android.view.ViewRootImpl.doTraversal", us));
  const activity = call("android.app.ActivityThread.performLaunchActivity", 50000);
  const steps = [messages, frame(1000), activity, messages, frame(7000), messages];
  const threads = [{ name: "main", steps: [call("android.os.Looper.loop", ...steps)] }];
  const { startup } = json("findings", file("long.trace", writeTrace({ threads })));
  assert.deepEqual(
    [startup[3], startup[5]].map(({ from_ns, to_ns }) => [from_ns, to_ns]),
    [
      [301e6, 351e6],
      [651e6, 658e6],
    ],
  );
});

test("a mapping gives the blamed method its name back", () => {
  const mapping = file("mapping.txt", `com.example.shop.Tariffs -> ${APP}.Prices:\n`);
  const { findings } = json("findings", trace, "--mapping", mapping);
  assert.equal(findings[1].blame[0].name, "com.example.shop.Tariffs.lookUp");
});

test("a name stays text in Markdown and in a terminal", () => {
  const odd = { className: `${APP}.Odd`, name: "``a`` @all <b>\u001b[31m" };
  const extra = [call(odd, call("java.lang.Thread.sleep", 9000))];
  const name = file("odd.trace", launch({ extra }));
  assert.ok(
    output("findings", name, "--markdown").includes(
      "``` com.example.shop.Odd.``a`` @all <b>\ufffd[31m ```",
    ),
  );
  assert.ok(!output("findings", name).includes("\u001b"));
});

test("a trace without records has no findings, and two formats are refused", () => {
  const empty = file("empty.trace", noRecordsTrace());
  assert.deepEqual(json("findings", empty).findings, []);
  assert.match(output("findings", empty), /no records/);
  assert.equal(run(["findings", trace, "--json", "--markdown"]).status, 2);
});
