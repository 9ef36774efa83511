import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { file, json, output, run } from "../support/cli.js";
import { BUNDLED_MAPPING, MAPPING, shrunkTrace } from "../support/shrunk.js";
import { sample, writeSimpleperf } from "../support/simpleperf.js";
import { call, writeTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";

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

test("a stray CR among the comments before the first class does no harm", () => {
  const mapping = "# compiler: R8\r# min_api: 21\np.Cart -> a.a:\n    void add() -> a\n";
  assert.deepEqual(restore(mapping, "a.a.a()V").names, ["p.Cart.add()V"]);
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
    [MAPPING.replaceAll("\n", "\r"), /Line 1 ends in CR alone/],
    ["p.A -> a:\rp.B -> b:\r\n", /Line 1 ends in CR alone/],
    ["p.A -> a:\r".repeat(300_000), /Line 1 ends in CR alone/],
    [gzipSync(MAPPING).subarray(0, -4), /cut off/],
    ["x".repeat(3 << 20), /line 1 is longer than 1 MiB/],
  ]) {
    const { status, stdout, stderr } = run(["top", trace, "--mapping", file("notes.txt", content)]);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /^artflame: notes\.txt: /);
    assert.match(stderr, message);
  }
});

test("every option that takes a mapping takes the AAB that holds it", () => {
  const bundle = file("app.aab", zip({ [BUNDLED_MAPPING]: MAPPING }));
  const trace = file("shrunk.trace", shrunkTrace());
  const other = file("other.trace", shrunkTrace({ properties: { run: 2 } }));
  const sides = ["compare", "--json", "--base", trace, "--head", other];
  for (const words of [
    (mapping) => ["top", trace, "--mapping", mapping],
    (mapping) => ["info", trace, "--json", "--mapping", mapping],
    (mapping) => ["convert", trace, "--format", "folded", "--mapping", mapping],
    (mapping) => [...sides, "--mapping", mapping],
    (mapping) => [...sides, "--base-mapping", mapping, "--head-mapping", mapping],
  ]) {
    const expected = run(words(file("mapping.txt", MAPPING)));
    assert.match(expected.stdout, /com\.example/);
    assert.deepEqual(run(words(bundle)), expected);
  }
  const apk = run(["top", trace, "--mapping", file("app.apk", zip({ "classes.dex": "" }))]);
  assert.equal(apk.status, 1);
  assert.match(apk.stderr, /app\.apk: This zip holds no mapping/);
});

const SYNTHESIZED = '# {"id":"com.android.tools.r8.synthesized"}';

test("a wrapper of R8's is matched on its own signature, and named after what it wraps", () => {
  // Only a method's first line is marked, and a range may hold the wrapper alone.
  const mapping = `p.Cart -> q.b:
    1:2:java.util.ArrayList q.Cart.all(java.util.List):0 -> a
      ${SYNTHESIZED}
    3:9:int p.Item.price():7 -> a
    3:9:java.util.List all(java.util.List):31 -> a
    3:9:java.util.ArrayList q.Cart.all(java.util.List):0 -> a
    10:12:java.util.List all(java.util.List):32 -> a
    10:12:java.util.ArrayList q.Cart.all(java.util.List):0 -> a
    1:4:void p.Checks.verify(p.Cart):5 -> b
    1:4:void check(q.Cart):0 -> b
      ${SYNTHESIZED}
      # {"id":"com.android.tools.r8.residualsignature","signature":"(Lq/b;)V"}
    1:1:void q.Cart.access$000():0 -> c
      ${SYNTHESIZED}
`;
  const methods = ["q.b.a(Ljava/util/List;)Ljava/util/ArrayList;", "q.b.b(Lq/b;)V", "q.b.c()V"];
  assert.deepEqual(restore(mapping, ...methods), {
    names: [
      "p.Cart.all(Ljava/util/List;)Ljava/util/List;",
      "p.Checks.verify(Lp/Cart;)V",
      "p.Cart.access$000()V",
    ],
    warnings: [],
  });
});

test("a synthesized class names its methods, but a synthesized field does not make it one", () => {
  const mapping = `p.PayKt$$Lambda3 -> g.d:
${SYNTHESIZED}
    1:3:void p.PayKt.confirm$lambda$2():44:46 -> run
    1:3:void g.PayKt$$Lambda3.run():0 -> run
      ${SYNTHESIZED}
    4:6:void p.PayKt.cancel$lambda$3():50:52 -> run
    4:6:void g.PayKt$$Lambda3.run():0 -> run
p.Cart -> g.e:
    int $r8$classId -> a
      ${SYNTHESIZED}
    1:3:void add():7 -> b
    1:3:void g.Cart.bridge():0 -> b
      ${SYNTHESIZED}
`;
  assert.deepEqual(restore(mapping, "g.d.run()V", "g.e.b()V"), {
    names: ["p.PayKt$$Lambda3.run()V", "p.Cart.add()V"],
    warnings: [],
  });
});

test("candidates from merged classes are shown, matched and exported with their classes", () => {
  const plain = `p.Font -> c.a:
    1:6:void run():20:25 -> run
    7:9:void q.Sync.run():61:63 -> run
`;
  const wrapped = `p.Font -> c.a:
    1:6:void run():20:25 -> run
    1:6:void c.Font.run():0 -> run
      ${SYNTHESIZED}
    7:9:void q.Sync.run():61:63 -> run
    7:9:void c.Font.run():0 -> run
`;
  for (const mapping of [wrapped, plain])
    assert.deepEqual(restore(mapping, "c.a.run()V").names, ["p.Font.run|q.Sync.run()V"]);
  const coverage = (rules, ...options) => {
    const inputs = ["--trace", "shrunk.trace", "--mapping", "mapping.txt"];
    return output("profile", "coverage", file("rules.txt", rules), ...inputs, ...options);
  };
  assert.match(coverage("HSPLq/**->**(**)**\n"), /1 of 1/);
  assert.match(coverage("Lp/Other;\n", "--rules"), /Lp\/Font;->run\(\)V\n.*Lq\/Sync;->run\(\)V\n/);
});

test("readable classes that the mapping leaves out are no sign of another build", () => {
  const mapping = "p.Cart -> a.a:\n    void add() -> a\n";
  const others = (name) => [1, 2, 3].map((n) => `${name}.step${n}()V`);
  for (const unlisted of ["org.lib.Stage$1", "com.google.android.gms.internal.a"])
    assert.deepEqual(restore(mapping, "a.a.a()V", ...others(unlisted)).warnings, []);
  for (const unlisted of ["b.c", "org.lib.Stage$a"])
    assert.deepEqual(restore(mapping, "a.a.a()V", ...others(unlisted)).warnings, [
      "mapping_mismatch",
    ]);
});

test("simpleperf's signatures tell overloads apart, and its [DEDUPED] marks stay", () => {
  const mapping = "p.Cart -> a.a:\n    int add(int[]) -> a\n    void drop(p.Cart, long) -> a\n    void sum() -> b\n";
  const names = ["int a.a.a(int[])", "void a.a.a(a.a, long) [DEDUPED]", "[DEDUPED] a.a.?"];
  const samples = [...names, "void a.a.b()", "a.a.b"].map((name, i) =>
    sample(100 * (i + 1), ["main", name], 100),
  );
  const options = ["--mapping", file("m.txt", mapping), "--sort", "name"];
  const { methods } = json("top", file("perf.trace", writeSimpleperf(samples)), ...options);
  assert.deepEqual(
    methods.map(({ name, signature, self_ns }) => `${name}${signature} ${self_ns / 1000}`),
    [
      "[DEDUPED] p.Cart.? 100",
      "main[libc.so] 0",
      "p.Cart.add 100",
      "p.Cart.drop [DEDUPED] 100",
      "p.Cart.sum 200",
    ],
  );
});
