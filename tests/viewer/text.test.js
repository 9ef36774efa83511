import assert from "node:assert/strict";
import { test } from "node:test";
import {
  formatAge,
  formatDuration,
  formatInstant,
  formatPercent,
  formatSize,
} from "../../static/logic/format.js";
import { fitLabel } from "../../static/logic/labels.js";
import { embedCode, stackText, viewMarkdown } from "../../static/logic/markdown.js";
import { nameInId, readableSignature, splitName } from "../../static/logic/names.js";
import { addLabels, labelChanges } from "../../static/logic/trace-labels.js";

const measure = (text) => 6 * [...text].length;
function label(name, characters) {
  const fitted = fitLabel(splitName(name), "5 ms", 8 + 6 * characters, measure);
  return fitted && `${fitted.prefix}${fitted.text} ${fitted.duration}`.trim();
}

test("a label shrinks from the full name to nothing", () => {
  const name = "com.example.Store.parseAll";
  assert.deepEqual(
    [40, 25, 14, 13, 5, 3].map((characters) => label(name, characters)),
    [
      "com.example.Store.parseAll 5 ms",
      "Store.parseAll 5 ms",
      "Store.parseAll",
      "parseAll",
      "pars…",
      null,
    ],
  );
});

test("a method that says nothing by itself keeps its class", () => {
  for (const method of ["run", "invoke", "invokeSuspend", "<init>"])
    assert.equal(label(`com.example.Uploader.${method}`, 7), "Upload…");
});

test("clipping keeps a character whole", () => {
  assert.equal(label("a.B.😀😀😀😀😀😀", 4), "😀😀😀…");
});

test("names without a package or a class stay as they are", () => {
  assert.deepEqual(splitName("a.b"), { prefix: "", short: "a.b", shortest: "b" });
  assert.equal(splitName("<unknown method ID 0x1f4>").shortest, "<unknown method ID 0x1f4>");
  assert.equal(nameInId("a.B.c(Lx/Y;I)V"), "a.B.c");
  assert.equal(nameInId("art::Lock(int)[libart.so]"), "art::Lock(int)");
  assert.equal(nameInId("[kernel.kallsyms][kernel.kallsyms]"), "[kernel.kallsyms]");
  assert.equal(nameInId("[kernel.kallsyms]"), "[kernel.kallsyms]");
});

test("a short name keeps each candidate of merged classes", () => {
  assert.equal(splitName("a.b.Font.run|c.Sync.run").shortest, "Font.run|Sync.run");
  assert.equal(splitName("a.b.Cart.add|remove").short, "Cart.add|remove");
});

test("native names are split at their scopes, and not at their dots", () => {
  const name = "art::JValue art::JNI<std::a<b>>::Call(_jclass*, std::c, ...) const";
  assert.deepEqual(splitName(name), { prefix: "art::", short: "JNI::Call", shortest: "Call" });
  for (const whole of ["[kernel.kallsyms]", "libc.so[+1f0]", "printf(char*, ...)"])
    assert.equal(splitName(whole).shortest, whole);
});

test("signatures read as source code, and odd ones are left alone", () => {
  assert.equal(
    readableSignature("(Ljava/lang/String;[[IJ)[Lx/Y$Z;"),
    "(String, int[][], long): Y$Z[]",
  );
  assert.equal(readableSignature("()V"), "(): void");
  assert.equal(readableSignature("(oops"), "(oops");
});

test("durations change unit where rounding would reach 1000", () => {
  assert.deepEqual(
    [0, 999, 1000, 1500, 999_949, 999_950, 9_995_000, 244_800_000, 999_950_000].map(formatDuration),
    ["0 ms", "999 ns", "1 µs", "1.5 µs", "999.9 µs", "1.00 ms", "10.0 ms", "244.8 ms", "1.00 s"],
  );
});

test("a ruler's times tell neighbouring microseconds apart", () => {
  assert.equal(formatInstant(3_000_001_000, 1000), "3.000001 s");
  assert.equal(formatInstant(5e8, 5e8, 6e9), "0.5 s");
});

test("percentages, sizes and ages", () => {
  assert.deepEqual(
    [0, 1, 1234, 10_000].map((part) => formatPercent(part, 10_000)),
    ["0%", "<0.1%", "12.3%", "100%"],
  );
  assert.equal(formatPercent(0, 0), "0%");
  assert.deepEqual([0, 1536, 2 ** 32].map(formatSize), ["0 bytes", "1.5 KiB", "4 GiB"]);
  assert.equal(formatAge(new Date(0), new Date(2 * 3600_000)), "2 hours ago");
});

const view = {
  title: "[x](y) <b>",
  url: "http://host/t/1?method=a.b()V",
  scope: ["@main"],
  inverted: false,
};

test("names cannot break out of Markdown", () => {
  const frame = { name: "a.``` *b*\nc" };
  const times = { total_wall_ns: 2e6, self_wall_ns: 1e6, total_cpu_ns: null, self_cpu_ns: null };
  const subject = {
    frame,
    stack: [{ name: "main" }, frame],
    times,
    ns: 2e6,
    wholeNs: 8e6,
    whole: "wall time shown",
    calls: 3,
    flags: 1,
  };
  assert.deepEqual(viewMarkdown({ ...view, subject }).split("\n\n"), [
    String.raw`[\[x\](y) \<b\>](http://host/t/1?method=a.b%28%29V) · \@main`,
    "```` a.``` *b* c ````: **2.00 ms**, 25.0% of the wall time shown, calls: 3. Began before the recording.",
    "| Clock | Total | Self |\n|---|--:|--:|\n| Wall | 2.00 ms | 1.00 ms |",
    "````\na.``` *b* c\nmain\n````\n",
  ]);
});

test("a pipe in a name does not end its table cell", () => {
  const markdown = viewMarkdown({ ...view, subject: [{ name: "a|b", self_ns: 0, total_ns: 0 }] });
  assert.ok(markdown.endsWith("| `a\\|b` | 0 ms | 0 ms |\n"));
});

test("a copied stack has the innermost frame first, either way up", () => {
  assert.equal(stackText([{ name: "outer" }, { name: "inner" }], false), "inner\nouter");
  assert.equal(stackText([{ name: "inner" }, { name: "outer" }], true), "inner\nouter");
});

test("embed code escapes its attributes", () => {
  assert.match(
    embedCode("/e?a=1&b=2", '"><p>'),
    /^<iframe src="\/e\?a=1&amp;b=2" title="&quot;&gt;&lt;p&gt;" /,
  );
});

test("only the labels that were edited are sent, and removed ones become null", () => {
  const stored = { a: "old", gone: "1", same: "1", " spaced ": " x" };
  const lines = addLabels([" spaced = x"], " a = b=c \n\nempty=, same = 1", false);
  assert.deepEqual(labelChanges(stored, lines), { a: "b=c", empty: "", gone: null });
  assert.throws(() => addLabels([], "nightly", false), /“nightly” as key=value/);
});
