import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "../support/cli.js";
import { call, writeTrace } from "../support/traces.js";
import { form, getJson, postForm, serve, TRACES } from "./client.js";

const APP = "https://code.test/app/{commit}/{package}/{file}";
const CART = "com.example.cart=https://code.test/cart?at={commit}&path={package}/{file}";
const args = ["--source-url", APP, "--source-url", CART];

// Each row is a class, a method and the file that ART recorded.
const traceOf = (...rows) =>
  writeTrace({
    threads: [
      {
        name: "main",
        steps: rows.map(([className, name, file]) => call({ className, name, file }, 1000)),
      },
    ],
  });

async function store(server, trace, ...fields) {
  const parts = [["trace", trace, "a.trace"], ["app", "com.example"], ...fields];
  return (await postForm(server, form(...parts))).json.id;
}

async function sourceOf(server, path, method) {
  const reply = await getJson(server, `${TRACES}/${path}method=${encodeURIComponent(method)}`);
  return [reply.method.source_file, reply.method.source_url];
}

test("a method links to its file at the trace's commit, by its package's template", async (t) => {
  const server = await serve(t, { args });
  const trace = traceOf(
    ["com.example.home.Feed$Row", "bind", "Feed.kt"],
    ["com.example.cart.ui.Total", "sum", "Prices.kt"],
    ["com.example.cartography.Map", "draw", "Map.java"],
    ["android.view.View", "draw", "View.java"],
    ["com.example.Odd", "run", 'a b/../"#?.kt'],
    ["com.example.Feed$$ExternalSyntheticLambda0", "run", "D8$$SyntheticClass"],
    ["com.example.Hidden", "run", "SourceFile"],
  );
  const id = await store(server, trace, ["label", "commit=1f2e"]);
  const expected = {
    "com.example.home.Feed$Row.bind": ["Feed.kt", "app/1f2e/com/example/home/Feed.kt"],
    "com.example.cart.ui.Total.sum": ["Prices.kt", "cart?at=1f2e&path=com/example/cart/ui/Prices.kt"],
    "com.example.cartography.Map.draw": ["Map.java", "app/1f2e/com/example/cartography/Map.java"],
    "android.view.View.draw": ["View.java", null],
    "com.example.Odd.run": ['a b/../"#?.kt', "app/1f2e/com/example/a%20b%2F..%2F%22%23%3F.kt"],
    "com.example.Feed$$ExternalSyntheticLambda0.run": [null, null],
    "com.example.Hidden.run": [null, null],
  };
  for (const path of [`${id}/method?`, "merged/method?label=commit=1f2e&"])
    for (const [method, [file, url]] of Object.entries(expected))
      assert.deepEqual(await sourceOf(server, path, method), [file, url && `https://code.test/${url}`]);
  const { methods } = await getJson(server, `${TRACES}/${id}/methods`);
  for (const row of methods) assert.equal(row.source_file, expected[row.name][0]);
});

test("without a commit the link is to HEAD, and a commit cannot lead out of the repository", async (t) => {
  const server = await serve(t, { args });
  const row = (name) => traceOf(["com.example.Feed", name, "Feed.kt"]);
  const plain = await store(server, row("a"));
  const escaping = await store(server, row("b"), ["label", "commit=.."]);
  assert.deepEqual(await sourceOf(server, `${plain}/method?`, "com.example.Feed.a"), [
    "Feed.kt",
    "https://code.test/app/HEAD/com/example/Feed.kt",
  ]);
  assert.deepEqual(await sourceOf(server, `${escaping}/method?`, "com.example.Feed.b"), ["Feed.kt", null]);
});

test("a mapping gives the file of a renamed, a moved and a generated method", async (t) => {
  const server = await serve(t, { args });
  const mapping = [
    "com.example.Feed -> a.a:",
    '# {"id":"sourceFile","fileName":"Home.kt"}',
    "    void load() -> a",
    "    void com.example.Util.trim() -> b",
    "    void com.example.Unlisted.pad() -> c",
    "com.example.Feed$$ExternalSyntheticLambda0 -> a.b:",
    '# {"id":"sourceFile","fileName":"R8$$SyntheticClass"}',
    "    void run() -> run",
    "com.example.Legacy$Inner -> a.c:",
    "    void call() -> a",
    "com.example.Util -> R8$$REMOVED$$CLASS$$0:",
    "# {'id':'sourceFile','fileName':'Strings.kt'}",
  ].join("\r\n");
  const methods = ["a.a a", "a.a b", "a.a c", "a.b run", "a.c a"];
  const trace = traceOf(...methods.map((text) => [...text.split(" "), "r8-map-id-1f2e"]));
  const id = await store(server, trace, ["mapping", mapping, "mapping.txt"]);
  // A set drops the numbers of generated classes, which differ between builds.
  for (const [path, number] of [[`${id}/methods`, "0"], [`merged/methods?trace=${id}`, "*"]]) {
    const rows = (await getJson(server, `${TRACES}/${path}`)).methods;
    assert.deepEqual(Object.fromEntries(rows.map((row) => [row.name, row.source_file])), {
      "com.example.Feed.load": "Home.kt",
      "com.example.Util.trim": "Strings.kt",
      "com.example.Unlisted.pad": null,
      [`com.example.Feed$$ExternalSyntheticLambda${number}.run`]: "Home.kt",
      "com.example.Legacy$Inner.call": "Legacy.java",
    });
  }
});

test("a template that could not give a safe link is refused", () => {
  const refusals = [
    ["=https://code.test/{file}", /no name before/],
    ["javascript:alert(1)", /starts with https/],
    ["com.example=ftp://code.test/{file}", /starts with https/],
    ["https://{package}.test/", /host's name/],
    ["https://code.test/{path}", /takes \{commit\}, \{package\}, \{file\}/],
    ["https://code.test/{file", /unknown placeholder/],
  ];
  for (const [template, message] of refusals) {
    const { status, stderr } = run(["serve", "--source-url", template]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
