// The format html of `convert` and `compare`. tests/browser/offline.test.js opens such pages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PARSE, launch, runsOf } from "../support/builds.js";
import { file, json, output, read, run } from "../support/cli.js";
import { pageData, wideTrace } from "../support/offline.js";
import { ODD_NAMES, deepTrace, noRecordsTrace, oddNamesTrace, smallTrace } from "../support/traces.js";

const small = file("small.trace", smallTrace());
const convert = (...args) => pageData(output("convert", ...args, "--format", "html"));
const times = ({ methods }) => methods.map(({ name, self_ns, total_ns }) => [name, self_ns, total_ns]);
const top = (...args) => json("top", ...args, "--sort", "total", "--limit", "0");
const save = (name, runs) => runs.map((bytes, i) => file(`${name}${i}.trace`, bytes));

test("a page has all threads together, and each by itself", () => {
  output("convert", small, "-o", "small.html");
  const { title, views } = pageData(read("small.html"));
  assert.equal(title, "small.trace");
  assert.deepEqual(views.map((view) => view.thread_name), [undefined, "main", "worker"]);
  for (const { thread_name: thread = "all", methods, app_methods } of views) {
    assert.deepEqual(times(methods), times(top(small, "--thread", thread)));
    assert.deepEqual(times(app_methods), times(top(small, "--thread", thread, "--category", "app")));
  }
});

test("the selection applies, and findings ignore its filters", () => {
  const trace = file("launch.trace", launch());
  const range = ["--thread", "main", "--from", "20ms", "--clock", "cpu"];
  const filters = ["--hide-idle", "--transform", `drop:${PARSE}`];
  const { views, findings, transforms } = convert(trace, ...range, ...filters);
  assert.equal(views.length, 1);
  assert.deepEqual(times(views[0].methods), times(top(trace, ...range, ...filters)));
  assert.deepEqual(transforms, [{ kind: "drop", method: PARSE }]);
  assert.deepEqual(findings, json("findings", trace, ...range));
});

test("a large trace keeps its heaviest calls within the size", () => {
  const wide = file("wide.trace", wideTrace(20000));
  const page = output("convert", wide, "--format", "html", "--max-size", "400K");
  assert.ok(page.length <= 400 << 10 && page.length > 300 << 10, `${page.length} bytes`);
  const [{ flame, methods }] = pageData(page).views;
  const all = top(wide);
  assert.equal(methods.method_count, 20001);
  assert.deepEqual(times(methods), times(all).slice(0, methods.methods.length));
  const heavy = all.methods.filter(({ total_ns }) => total_ns >= flame.min_ns);
  assert.ok(heavy.length < 20001);
  assert.deepEqual(flame.frames.name, heavy.map(({ name }) => name));
  assert.equal(flame.total_ns, all.total_ns);
  assert.equal(convert(wide).views[0].flame.min_ns, 0);
});

test("a size that is too small, or for another format, is refused", () => {
  assert.match(run(["convert", small, "-o", "x.html", "--max-size", "10K"]).stderr, /--max-size must be a size from 256K to 64M/);
  assert.match(run(["convert", small, "-o", "x.svg", "--max-size", "1M"]).stderr, /only for html/);
});

test("empty and deep traces make pages", () => {
  assert.equal(convert(file("empty.trace", noRecordsTrace())).views[0].flame.total_ns, 0);
  assert.equal(convert(file("deep.trace", deepTrace(20000))).views[0].flame.nodes.depth.at(-1), 19999);
});

test("no name is in the page's markup", () => {
  const title = "</title></script><!--\u2028";
  const page = output("convert", file("odd.trace", oddNamesTrace()), "--format", "html", "--title", title);
  const markup = (text) => text.replace(/(<script id="data"[^>]*>)[\w+/=]*/, "$1");
  assert.equal(markup(page), markup(output("convert", small, "--format", "html")));
  assert.match(page, /Content-Security-Policy" content="default-src 'none'; script-src 'sha256-/);
  assert.equal(pageData(page).title, title);
  assert.ok(pageData(page).views[0].flame.frames.name.includes(`com.example.Odd.${ODD_NAMES[1]}`));
});

test("many traces make one page, with their spreads and findings", () => {
  const runs = save("set", [1, 2, 3].map((run) => smallTrace({ properties: { run } })).concat(runsOf(4, 1)));
  const { info, views, findings } = convert(...runs);
  assert.equal(info.trace_count, 7);
  assert.deepEqual(findings, json("findings", ...runs));
  const spreads = ({ methods }) => methods.map((row) => [row.name, row.total_ns, row.traces, row.p50_ns, row.p90_ns]);
  assert.ok(views.length > 2);
  for (const { thread_name: thread = "all", methods } of views)
    assert.deepEqual(spreads(methods), spreads(top(...runs, "--thread", thread)));
});

test("a comparison makes a page, and still gates", () => {
  const sides = ["--base", ...save("base", runsOf(4, 1)), "--head", ...save("head", runsOf(4, 11, { parseUs: 60000 }))];
  const compare = (...args) => run(["compare", ...sides, ...args]);
  assert.equal(compare("-o", "change.html").status, 3);
  const { comparison, flames } = pageData(read("change.html"));
  assert.deepEqual(comparison, JSON.parse(compare("--format", "json", "--limit", "0").stdout));
  assert.ok(flames.head.total_ns > flames.base.total_ns);
  assert.equal(compare("--format", "html").stdout, String(read("change.html")));
  assert.equal(compare("--format", "html", "--json").status, 2);
  assert.match(compare("-o", "base0.trace").stderr, /would destroy a run/);
});
