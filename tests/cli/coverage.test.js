// `artflame profile coverage`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { file, json, output, run } from "../support/cli.js";
import { APP_MAPPING, appTrace, sampleApp } from "../support/profiles.js";
import { smallSimpleperf } from "../support/simpleperf.js";
import { call, oddNamesTrace, smallTrace, writeTrace } from "../support/traces.js";

const app = sampleApp();
const APK = file("app.apk", app.apk);
const AAB = file("app.aab", app.aab);
const TRACE = file("app.trace", appTrace());
const MS = 1e6;

const command = (profile, trace, ...args) => [
  "profile",
  "coverage",
  profile,
  "--trace",
  trace,
  ...args,
];
const coverage = (...args) => json(...command(...args));
const counts = ({ covered_methods, total_methods }) => [covered_methods, total_methods];
const traceOf = (...methods) =>
  file(
    "made.trace",
    writeTrace({ threads: [{ name: "main", steps: methods.map((method) => call(method, 1000)) }] }),
  );

test("an app's profile is counted by methods, self time and package, without framework and native code", () => {
  const reply = coverage(APK, TRACE);
  assert.deepEqual(
    [...counts(reply), reply.covered_self_ns, reply.total_self_ns],
    [2, 3, 30 * MS, 60 * MS],
  );
  assert.deepEqual(reply.left_out.native, { methods: 1, self_ns: 40 * MS });
  assert.equal(reply.left_out.framework.methods, 4);
  assert.deepEqual(
    reply.packages.map((row) => [row.name, ...counts(row)]),
    [
      ["com.example", 1, 2],
      ["a", 1, 1],
    ],
  );
  assert.deepEqual(
    reply.missing.map(({ name, self_ns }) => [name, self_ns]),
    [["com.example.Main.rarely", 30 * MS]],
  );
  assert.match(
    output(...command(APK, TRACE)),
    /2 of 3 app and library methods \(66.6%\)[^]*Main.rarely[^]*does not prove/,
  );
});

test("the start-up range ends with the first frame", () => {
  const reply = coverage(APK, TRACE, "--startup");
  assert.deepEqual([...counts(reply), reply.to_ns], [2, 2, 85 * MS]);
  assert.match(
    run(command(APK, traceOf("a.B.c"), "--startup")).stderr,
    /holds no launch/,
  );
});

test("shrunk and original names meet through a mapping", () => {
  const text = file("rules.txt", "HLcom/example/shop/Cart;->add(I)V\n");
  assert.deepEqual(
    counts(coverage(text, TRACE, "--mapping", file("mapping.txt", APP_MAPPING))),
    [1, 4],
  );
  assert.deepEqual(counts(coverage(text, TRACE, "--apk", AAB)), [1, 3]);
  assert.deepEqual(counts(coverage(AAB, TRACE)), [2, 3]);
  const unshrunk = coverage(
    AAB,
    traceOf("com.example.shop.Cart.add(I)V", "com.example.shop.Cart.add(J)V"),
  );
  assert.deepEqual([...counts(unshrunk), unshrunk.warnings[0].code], [1, 2, "methods_not_in_app"]);
});

test("shrunk names without their mapping give neither rules nor a figure for text rules", () => {
  const text = file("rules.txt", "HLcom/example/shop/Cart;->add(I)V\n");
  const shrunk = traceOf("com.example.Main.onCreate", "a.a.a(I)V", "a.a.c()V");
  const wrong = file("wrong.txt", "com.example.Other -> z.z:\n    void run() -> a\n");
  for (const args of [
    [APK, shrunk, "--rules"],
    [text, shrunk],
    [text, shrunk, "--min", "10"],
    [text, shrunk, "--rules"],
    [text, shrunk, "--apk", APK],
    [text, shrunk, "--mapping", wrong],
  ]) {
    const { status, stdout, stderr } = run(command(...args));
    assert.deepEqual([status, stdout], [1, ""], args.join(" "));
    assert.match(stderr, /^artflame: The trace's names were shrunk by R8.*--mapping/m);
  }
  const binary = coverage(APK, shrunk);
  assert.deepEqual([...counts(binary), binary.warnings[0].code], [2, 3, "needs_mapping"]);
  for (const args of [
    [AAB, shrunk],
    [APK, shrunk, "--mapping", AAB],
    [text, shrunk, "--mapping", AAB],
  ])
    assert.match(output(...command(...args, "--rules")), /^HSPLcom\/example\/shop\/Cart;->c/m);
});

test("neither a class rule nor a rule without flags covers a method", () => {
  const text = file("rules.txt", "Lapp/Job;\nLapp/**\nLapp/Job;->run()V\nSLapp/Job;->run(I)V\n");
  assert.deepEqual(counts(coverage(text, traceOf("app.Job.run", "app.Job.run(I)V"))), [1, 2]);
});

test("a package's name does not decide where it is known to mislead", () => {
  const trace = traceOf(
    "org.json.JSONObject.get",
    "com.android.billingclient.A.b",
    "androidx.a.B.c",
    "java.a.B.c",
  );
  const { missing } = coverage(file("none.txt", ""), trace);
  assert.deepEqual(
    missing.map(({ name }) => name),
    ["androidx.a.B.c", "com.android.billingclient.A.b"],
  );
});

test("the exported rules, appended to a text profile, bring it to 100%", () => {
  const before = "HSPLcom/example/app/Store;->load()V"; // Without a last line break.
  const ambiguous = [
    "--mapping",
    file("twice.txt", "shop.Cart -> a.a:\n    void add(int) -> a\n    void drop(int) -> a\n"),
  ];
  for (const [bytes, ...args] of [
    [smallTrace()],
    [smallSimpleperf()],
    [oddNamesTrace()],
    [appTrace(), ...ambiguous],
  ]) {
    const selection = [file("any.trace", bytes), "--thread", "all", ...args];
    const [covered, total] = counts(coverage(file("rules.txt", before), ...selection));
    assert.ok(covered < total);
    file("rules.txt", before + output(...command("rules.txt", ...selection, "--rules")));
    assert.deepEqual(counts(coverage("rules.txt", ...selection)), [total, total]);
    assert.equal(output(...command("rules.txt", ...selection, "--rules")), "");
  }
});

test("--min is a gate, which cannot decide without methods", () => {
  const status = (...args) => run(command(APK, ...args)).status;
  assert.deepEqual(
    ["66.6", "66.7%", "101", "x"].map((min) => status(TRACE, "--min", min)),
    [0, 3, 2, 2],
  );
  assert.equal(status(TRACE, "--startup", "--min", "100"), 0);
  assert.equal(status(traceOf("java.a.B.c"), "--min", "50"), 4);
});

test("the limits of a sampled trace are stated", () => {
  const sampled = file("sampled.trace", appTrace({ sampleEveryUs: 1000 }));
  assert.match(
    coverage(APK, sampled, "--mode", "sampled").caveats.join(),
    /Sampling misses short methods.*does not prove/,
  );
});
