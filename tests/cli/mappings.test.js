import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { file, json, output, run } from "../support/cli.js";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { sample, writeSimpleperf } from "../support/simpleperf.js";
import { call, writeTrace } from "../support/traces.js";

/** What becomes of these methods, in their order, and the warnings. */
function restore(mapping, ...methods) {
  const steps = methods.map((method, i) => call(method, 1000 - i));
  const trace = file("shrunk.trace", writeTrace({ threads: [{ name: "main", steps }] }));
  const options = ["--mapping", file("mapping.txt", mapping)];
  return {
    names: json("top", trace, ...options).methods.map(({ name, signature }) => name + signature),
    warnings: json("info", trace, ...options).warnings.map(({ code }) => code),
  };
}

test("overloads that share a new name are told apart by their translated types", () => {
  const mapping = `p.Cart -> a.a:
    int count -> a
    void add(int,long[][]) -> a
    p.Cart swap(p.Item[]) -> a
p.Item -> a.b:
`;
  assert.deepEqual(restore(mapping, "a.a.a([La/b;)La/a;", "a.a.a(I[[J)V"), {
    names: ["p.Cart.swap([Lp/Item;)Lp/Cart;", "p.Cart.add(I[[J)V"],
    warnings: [],
  });
});

test("of an inlining chain only the last method exists", () => {
  const mapping = `p.Cart -> a.a:
    1:3:void p.Item.inner():7:9 -> a
    1:3:void middle():20 -> a
      # {"id":"com.android.tools.r8.rewriteFrame"}
    1:3:void outer():31 -> a
    4:6:void outer():32:34 -> a
`;
  assert.deepEqual(restore(mapping, "a.a.a()V"), { names: ["p.Cart.outer()V"], warnings: [] });
});

test("ProGuard's overloads on one source line are not a chain", () => {
  const mapping = "p.Cart -> a.a:\n    9:9:void one(int) -> a\n    9:9:void two(long) -> a\n";
  assert.deepEqual(restore(mapping, "a.a.a(I)V", "a.a.a(J)V").names, [
    "p.Cart.one(I)V",
    "p.Cart.two(J)V",
  ]);
});

test("a moved method, a residual signature and an unlisted method", () => {
  const mapping = `p.Item -> a.b:
    1:2:boolean p.Checks.isFull(p.Item):5:6 -> c
    1:1:void log(java.lang.Object,boolean):40:40 -> d
      # {"id":"com.android.tools.r8.residualsignature","signature":"(La/b;)V"}
    2:2:void log(java.lang.Object,boolean):41:41 -> d
    void other(p.Item) -> d
      # {"id":"com.android.tools.r8.residualsignature","signature":"()V"}
`;
  assert.deepEqual(restore(mapping, "a.b.c(La/b;)Z", "a.b.d(La/b;)V", "a.b.equals(La/b;)Z"), {
    names: [
      "p.Checks.isFull(Lp/Item;)Z",
      "p.Item.log(Ljava/lang/Object;Z)V",
      "p.Item.equals(Lp/Item;)Z",
    ],
    warnings: [],
  });
});

test("candidates that remain are all shown, and a guess is called one", () => {
  const mapping =
    "p.Cart -> a.a:\n    void add(int) -> a\n    void drop(int) -> a\n    void only(int) -> b\n";
  const { names, warnings } = restore(mapping, "a.a.a(I)V", "a.a.b()V");
  assert.deepEqual(names, ["p.Cart.add|drop(I)V", "p.Cart.only(I)V"]);
  assert.deepEqual(warnings.slice(-2), ["mapping_guessed", "mapping_ambiguous"]);
});

test("two methods with one original name become one", () => {
  const mapping = "p.A -> a.a:\n    void p.C.f() -> a\np.B -> a.b:\n    void p.C.f() -> a\n";
  assert.deepEqual(restore(mapping, "a.a.a()V", "a.b.a()V").names, ["p.C.f()V"]);
});

test("another build's mapping is called that, and the share resolved is told", () => {
  const other = "q.Other -> a.a:\n    void other(int) -> z\n";
  assert.deepEqual(restore(other, "a.a.a()V", "a.a.b()V").warnings, ["mapping_mismatch"]);
  const text = output("info", file("a.trace", shrunkTrace()), "--mapping", file("m.txt", MAPPING));
  assert.match(text, /Mapping +3 of 3 methods resolved \(100\.0%\)/);
});

test("a byte order mark, CRLF, tabs, blank lines and gzip change nothing", () => {
  const trace = file("a.trace", shrunkTrace());
  const table = (mapping) => json("top", trace, "--mapping", file("m.txt", mapping));
  const variants = [
    `\ufeff${MAPPING}`,
    `\ufeff${MAPPING.slice(MAPPING.indexOf("\n") + 1)}`,
    MAPPING.replaceAll("\n", "\r\n"),
    MAPPING.replaceAll("    ", "\t").replaceAll("\n", " \n\n"),
    MAPPING.trimEnd(),
    gzipSync(MAPPING),
  ];
  for (const variant of variants) assert.deepEqual(table(variant), table(MAPPING));
});

test("simpleperf's Java frames, which have no signatures, are restored by name", () => {
  const trace = file("perf.trace", writeSimpleperf([sample(100, ["main", "a.a.b"], 100)]));
  const { methods } = json("top", trace, "--mapping", file("m.txt", MAPPING));
  assert.deepEqual(
    methods.map(({ name, category }) => `${name} ${category}`),
    ["com.example.shop.Cart.total app", "main native"],
  );
});

test("what is not a mapping is refused by name and line", () => {
  const trace = file("a.trace", shrunkTrace());
  for (const [content, message] of [
    ["# Notes\n\nBuy milk\n", /not an R8 or ProGuard mapping: line 3 /],
    ["    void f() -> a\n", /line 1 is neither a class/],
    ["", /line 1 ends the file/],
    [`${MAPPING}    void f() ->\n`, /Line 8 of the mapping/],
    [Buffer.from(`\ufeff${MAPPING}`, "utf16le"), /UTF-16/],
    [gzipSync(MAPPING).subarray(0, -4), /cut off/],
    ["x".repeat(3 << 20), /line 1 is longer than 1 MiB/],
  ]) {
    const { status, stdout, stderr } = run(["top", trace, "--mapping", file("notes.txt", content)]);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /^artflame: notes\.txt: /);
    assert.match(stderr, message);
  }
});
