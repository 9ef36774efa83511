// What `info` and `top` print.
import assert from "node:assert/strict";
import { test } from "node:test";
import { file, json, output } from "../support/cli.js";
import {
  ODD_NAMES,
  call,
  deepTrace,
  enter,
  noRecordsTrace,
  oddNamesTrace,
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

test("top says how much of its time is only assumed", () => {
  const threads = [
    { name: "main", steps: [call("a.B.run", 100000)] },
    { name: "io", steps: [call("a.B.load", 10000), enter("a.B.last")] },
  ];
  const ended = file("ended.trace", writeTrace({ threads }));
  const caption = (...args) => output("top", ended, "--thread", "all", ...args).split("\n")[0];
  assert.match(caption(), /200\.0 ms of wall time, 90\.0 ms of it assumed/);
  assert.match(caption("--transform", "drop:a.B.load"), /, up to 90\.0 ms of it assumed/);
  assert.match(caption("--hide-assumed"), /110\.0 ms of wall time · 90\.0 ms assumed hidden/);
  assert.doesNotMatch(caption("--clock", "cpu"), /assumed/);
});

test("top takes the selection", () => {
  assert.deepEqual(first("--hide-idle"), {
    name: "com.example.app.Store.parse",
    signature: "()V",
    category: "app",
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
    assert.equal(row.name, name.startsWith("=") ? `'${name}` : name);
    assert.deepEqual([row.self_ns, row.total_ns, row.calls].map(Number), [
      self_ns,
      total_ns,
      calls,
    ]);
  }
});

test("JSON keeps odd names, and text sends no control character to the terminal", () => {
  const names = json("top", odd).methods.map(({ name }) => name);
  for (const name of ODD_NAMES) assert.ok(names.includes(`com.example.Odd.${name}`), name);
  const escapes = file("escapes.trace", oddNamesTrace({ properties: { "\u001b[2J": "\u0007" } }));
  for (const command of ["top", "info"])
    assert.doesNotMatch(output(command, escapes).replaceAll("\n", ""), /\p{Cc}/u);
});

test("a trace without records, and one of 100,000 frames", () => {
  const none = file("none.trace", noRecordsTrace());
  assert.deepEqual(json("top", none).methods, []);
  assert.match(output("info", none), /\b0\b/);
  assert.equal(json("top", file("deep.trace", deepTrace())).methods[0].calls, 100000);
});
