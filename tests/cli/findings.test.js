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
  assert.match(text, /Launching the activity +113.0 ms +65.0 ms\n/);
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
  assert.deepEqual(rules("--clock", "cpu"), ["long_stretch", "slow_frame", "inflation"]);
  assert.deepEqual(rules("--from", "124ms"), ["slow_frame", "long_stretch"]);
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
