// What `info` and `top` print.
import assert from "node:assert/strict";
import { test } from "node:test";
import { file, json, output, run } from "../support/cli.js";
import {
  ODD_NAMES,
  call,
  deepTrace,
  enter,
  noRecordsTrace,
  oddNamesTrace,
  repeat,
  smallTrace,
  writeTrace,
} from "../support/traces.js";

const trace = file("small.trace", smallTrace());
const odd = file("odd.trace", oddNamesTrace());
const first = (...args) => json("top", trace, ...args).methods[0];

function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(
    /(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)/g,
  )) {
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end !== ",") rows.push([]);
  }
  const [header, ...body] = rows.slice(0, -1);
  return body.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
}

test("info as JSON", () => {
  const info = json("info", trace);
  const expected = {
    kind: "trace",
    layout: "regular",
    mode: "instrumented",
    interval_ns: null,
    clocks: ["wall", "cpu"],
    records: 32,
    duration_ns: 200e6,
    overflow: false,
    truncated: false,
    warnings: [],
  };
  for (const [key, value] of Object.entries(expected)) assert.deepEqual(info[key], value, key);
  assert.deepEqual(
    info.threads.map(({ id, name }) => `${id} ${name}`),
    ["4242 main", "4243 worker"],
  );
  assert.deepEqual(json("info", trace, "--app", "okhttp3").app_packages, ["okhttp3"]);
});

test("info and top as text have units", () => {
  assert.match(output("info", trace), /200\.0 ms.*worker/s);
  assert.match(output("top", trace), /60\.0 ms.* com\.example\.app\.Store\.parse/);
});

// The sampler last sees `io` in a.B.last, at 10 ms of 100.
function sampledWithOpenThread(name, { ioFirst = false, ...options }) {
  const work = (method) => call("a.B.run", call("a.B.outer", call(method, 5000)));
  const main = { id: 4242, name: "main", steps: repeat(10, work("a.B.x"), work("a.B.y")) };
  const io = { id: 4243, name: "io", steps: [call("a.B.load", 10000), enter("a.B.last")] };
  const threads = ioFirst ? [io, main] : [main, io];
  return file(name, writeTrace({ threads, sampleEveryUs: 1000, ...options }));
}

const untold = () => sampledWithOpenThread("untold.trace", { properties: { pid: 1 } });

test("top leaves assumed time out, and says how much it is", () => {
  const caption = (...args) => output("top", ...args, untold(), "--thread", "all").split("\n")[0];
  const shown = "--hide-assumed=false";
  assert.match(caption(), /110\.0 ms of wall time · 90\.0 ms assumed hidden/);
  assert.equal(caption("--hide-assumed"), caption());
  assert.match(caption(shown), /200\.0 ms of wall time, 90\.0 ms of it assumed/);
  assert.match(caption(shown, "--transform", "drop:a.B.load"), /, up to 90\.0 ms of it assumed/);
  assert.doesNotMatch(caption("--clock", "cpu"), /assumed/);
});

test("every export has a living thread's last stack, and no other unless asked", () => {
  const living = sampledWithOpenThread("living.trace", {});
  const ended = sampledWithOpenThread("ended.trace", { ioFirst: true });
  const lengthMs = {
    folded: (text) => text.match(/\d+$/gm).reduce((sum, ns) => sum + ns / 1e6, 0),
    gecko: (text) => JSON.parse(text).threads[0].samples.data.length,
    firefox: (text) => JSON.parse(text).threads[0].samples.weight.reduce((sum, ms) => sum + ms),
    chrome: (text) => JSON.parse(text).traceEvents.at(-1).ts / 1000,
    speedscope: (text) => JSON.parse(text).profiles[0].events.at(-1).at / 1e6,
    svg: (text) => Number(/([\d.]+) ms of wall time/.exec(text)[1]),
  };
  for (const [format, measure] of Object.entries(lengthMs)) {
    const length = (...args) =>
      measure(
        output("convert", ...args, "--format", format, "--thread", "io", "--interval", "1ms"),
      );
    const shown = "--hide-assumed=false";
    assert.deepEqual(
      [
        length(living),
        length(ended),
        length(ended, shown),
        length(untold()),
        length(untold(), shown),
      ],
      [100, 10, 10, 10, 100],
      format,
    );
  }
});

test("top takes the selection", () => {
  assert.deepEqual(first("--hide-idle"), {
    name: "com.example.app.Store.parse",
    signature: "()V",
    category: "app",
    source_file: "Source.java",
    calls: 3,
    self_ns: 60e6,
    total_ns: 60e6,
  });
  assert.equal(first("--thread", "worker").name, "com.example.app.Sync.hash");
  assert.equal(first("--sort", "total").name, "android.app.ActivityThread.main");
  assert.equal(first("--clock=waiting", "--hide-idle").name, "java.lang.Object.wait");
  assert.equal(first("--from", "150ms", "--to", "0.16s").self_ns, 10e6);
  assert.equal(first("--mode", "sampled").calls, null);
  assert.equal(json("top", trace, "--limit", "2").methods.length, 2);
});

test("top shows one method's callers", () => {
  const args = ["top", trace, "--method", "com.example.app.Store.parse"];
  assert.deepEqual(
    json(...args).callers.map(({ name }) => name),
    ["com.example.app.Store.load"],
  );
  assert.match(output(...args), /Store\.load/);
});

test("CSV has the numbers of the JSON, and no name breaks a row or runs as a formula", () => {
  const args = ["top", odd, "--thread", "all"];
  const rows = parseCsv(output(...args, "--csv"));
  const { methods } = json(...args);
  assert.equal(rows.length, ODD_NAMES.length + 2);
  for (const [index, { name, self_ns, total_ns, calls }] of methods.entries()) {
    const row = rows[index];
    assert.equal(row.name, name.replace(/^=/, "'=").replace(/\p{Cc}/gu, "\ufffd"));
    assert.deepEqual([row.self_ns, row.total_ns, row.calls].map(Number), [
      self_ns,
      total_ns,
      calls,
    ]);
  }
});

test("JSON keeps odd names, and no output has a control character from a name", () => {
  const names = json("top", odd).methods.map(({ name }) => name);
  for (const name of ODD_NAMES) assert.ok(names.includes(`com.example.Odd.${name}`), name);
  const bad = "x\u001b[2J\u0007\u007f\u009b";
  const method = { className: `com.example.${bad}.Job`, name: bad, signature: `(L${bad};)V` };
  const launch = call(
    "android.app.ActivityThread.performLaunchActivity",
    call(method, call("java.lang.Thread.sleep", 90000)),
  );
  const threads = ["main", bad].map((name) => ({ name, steps: [launch] }));
  const trace = file(`${bad}.trace`, writeTrace({ threads, properties: { [bad]: bad } }));
  const all = [trace, "--thread", "all"];
  const compare = ["compare", "--base", odd, "--head", ...all];
  const formats = ["gecko", "firefox", "speedscope", "chrome", "grafana", "folded", "svg"];
  for (const args of [
    ...[[], ["--json"]].map((style) => ["info", trace, ...style]),
    ...[[], ["--json"], ["--csv"]].map((style) => ["top", ...all, ...style]),
    ["top", ...all, "--method", "java.lang.Thread.sleep"],
    ...[[], ["--json"], ["--markdown"]].flatMap((style) => [
      ["findings", trace, "--thread", bad, ...style],
      [...compare, ...style],
    ]),
    ["profile", "coverage", file("none.txt", ""), "--trace", trace, "--thread", bad],
    ...formats.map((format) => ["convert", ...all, "--format", format]),
    ["top", trace, "--thread", `${bad}?`, "--app", bad],
  ]) {
    const { stdout, stderr } = run(args);
    assert.match(stdout + stderr, /x.{1,6}\[2J/u, args.join(" "));
    assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /\p{Cc}/u, args.join(" "));
  }
});

test("a trace without records, and one of 100,000 frames", () => {
  const none = file("none.trace", noRecordsTrace());
  assert.deepEqual(json("top", none).methods, []);
  assert.match(output("info", none), /\b0\b/);
  assert.equal(json("top", file("deep.trace", deepTrace())).methods[0].calls, 100000);
});
