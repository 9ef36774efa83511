// Holds the routes, the commands, the viewer and the manual to the tables of parameters, which the
// OpenAPI document lists.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { CATEGORIES } from "../../static/logic/categories.js";
import { queryParams, TRANSFORMS } from "../../static/logic/selection.js";
import { parseState, stateParams } from "../../static/logic/state.js";
import { output } from "../support/cli.js";
import { smallTrace } from "../support/traces.js";
import { assertFailure, get, getJson, serve, TRACES } from "./client.js";

const DOCS = new URL("../../docs/", import.meta.url);
const page = (name) => readFileSync(new URL(name, DOCS), "utf8");
const names = (parameters) => parameters.map(({ name }) => name);

/** The query parameters of each GET route of the API, by the last word of its path. */
async function parametersByRoute(server) {
  const { paths } = await getJson(server, "/api/v1/openapi.json");
  const routes = Object.entries(paths).filter(([path, { get }]) => get && path.startsWith("/api/"));
  return Object.fromEntries(
    routes.map(([path, { get }]) => [
      path === `${TRACES}/{id}` ? "info" : path.split("/").at(-1),
      (get.parameters ?? []).filter((parameter) => parameter.in === "query"),
    ]),
  );
}

test("a route refuses by name each parameter that only other routes take", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(smallTrace());
  const byRoute = await parametersByRoute(server);
  const all = new Set(names(Object.values(byRoute).flat()));
  const paths = { info: `${TRACES}/${id}`, traces: TRACES, compare: "/api/v1/compare" };
  for (const route of ["methods", "method", "flame", "timeline", "findings", "coverage"])
    paths[route] = `${TRACES}/${id}/${route}`;
  for (const [route, path] of Object.entries(paths)) {
    for (const name of all) {
      const reply = await get(server, `${path}?${name}=1`);
      if (names(byRoute[route]).includes(name)) assert.doesNotMatch(reply.text, /unknown_param/);
      else assertFailure(reply, 400, "unknown_parameter", new RegExp(`'${name}', only: .*\\.$`));
    }
  }
});

test("an export refuses a parameter that its format would ignore", async (t) => {
  const server = await serve(t);
  const path = `${TRACES}/${(await server.upload(smallTrace())).id}/export`;
  for (const [query, name] of [
    ["format=folded&inverted=true", "folded.*'inverted'"],
    ["title=Launch", "gecko.*'title'"],
    ["format=speedscope&theme=dark", "speedscope.*'theme'"],
    ["format=original&thread=main", "original.*'thread'"],
  ])
    assertFailure(await get(server, `${path}?${query}`), 400, "bad_parameter", RegExp(name));
  for (const query of [
    "format=svg&inverted=true&unfolded=1&theme=dark&rows=9&width=400&title=Launch&from=1ms",
    "format=speedscope&title=Launch",
    "format=folded&search=load",
  ])
    assert.equal((await get(server, `${path}?${query}`)).status, 200, query);
});

test("the OpenAPI document has each parameter's type, range and default", async (t) => {
  const byRoute = await parametersByRoute(await serve(t));
  const schema = (route, wanted) => byRoute[route].find(({ name }) => name === wanted).schema;
  assert.deepEqual(schema("export", "rows"), {
    type: "integer",
    default: 512,
    minimum: 1,
    maximum: 4096,
  });
  assert.deepEqual(schema("export", "theme"), {
    type: "string",
    default: "auto",
    enum: ["auto", "light", "dark"],
  });
  assert.deepEqual(schema("methods", "hide_assumed"), { type: "boolean", default: true });
  assert.deepEqual(schema("methods", "thread"), { type: "array", items: { type: "string" } });
  assert.deepEqual(schema("compare", "alpha"), {
    type: "number",
    default: 0.025,
    minimum: 0.001,
    maximum: 0.2,
  });
  for (const [route, parameters] of Object.entries(byRoute))
    assert.equal(new Set(names(parameters)).size, parameters.length, route);
});

test("a command has an option for each parameter of its route", async (t) => {
  const byRoute = await parametersByRoute(await serve(t));
  const onlyForServers = /^(locate|label|q|since|until|trace|by|at|format|profile|runs|gate|flame|widths|.*_(ns|label|q|since|until|snapshot))$/;
  const onlyForCharts = /^(width|rows|top_row|method)$/;
  for (const [route, ...command] of [
    ["info", "info"],
    ["methods", "top"],
    ["method", "top"],
    ["findings", "findings"],
    ["export", "convert"],
    ["compare", "compare"],
    ["coverage", "profile", "coverage"],
  ]) {
    const help = output(...command, "--help");
    for (const name of names(byRoute[route]).filter((each) => !onlyForServers.test(each)))
      if (route !== "compare" || !onlyForCharts.test(name))
        assert.match(help, RegExp(`^ +--${name.replaceAll("_", "-")}[ [\\n]`, "m"), route);
  }
});

test("the viewer uses the API's names and values", async (t) => {
  const server = await serve(t);
  const trace = await server.upload(smallTrace());
  const all = Object.values(await parametersByRoute(server)).flat();
  const state = parseState(
    "tab=tree&thread=main&range=startup&from_ns=1&to_ns=9&clock=cpu&search=a&transform=drop:a.b" +
      "&category=app&hide_idle=false&hide_assumed=false&inverted=true&unfolded=true&sort=name" +
      "&method=a.b&select=1&call_ns=1&zoom=1-2&top_row=1&profile=1&theme=dark&mode=sampled",
  );
  const written = [...stateParams(state), ...queryParams(trace, state)].map(([name]) => name);
  assert.deepEqual(
    written.filter((name) => !names(all).includes(name)),
    ["tab", "call_ns", "zoom"],
  );
  for (const name of ["clock", "sort"])
    for (const word of all.find((parameter) => parameter.name === name).schema.enum)
      assert.equal(parseState(`${name}=${word}`)[name], word);

  // A refusal lists the words that the server knows.
  const known = async (query) => {
    const { json } = await get(server, `${TRACES}/${trace.id}/methods?${query}`);
    return /must be (.*), not/
      .exec(json.error.message)[1]
      .split(/, | or /)
      .sort();
  };
  assert.deepEqual(await known("category=x"), [...CATEGORIES].sort());
  assert.deepEqual(await known("transform=x:a.b"), Object.keys(TRANSFORMS).sort());
});

test("the manual names every parameter, and its tables have no others", async (t) => {
  const all = new Set(names(Object.values(await parametersByRoute(await serve(t))).flat()));
  const manual = readdirSync(DOCS)
    .filter((name) => name.endsWith(".md") && name !== "changelog.md")
    .map(page)
    .join("\n");
  for (const name of all)
    assert.match(manual, RegExp(`[\`?&](--)?${name.replaceAll("_", "[_-]")}[\`= ]`), name);

  const viewerOnly = ["tab", "call_ns", "unfold", "zoom", "flame_zoom", "timeline_zoom", "summary"];
  for (const [table] of manual.matchAll(/^\| Parameter \|.*\n(\|.*\n)+/gm))
    for (const [, cell] of table.matchAll(/^\| (`.*?) \| /gm))
      for (const [, name] of cell.matchAll(/`([a-z_]+)[`=]/g))
        assert.ok(all.has(name) || viewerOnly.includes(name), name);
});

test("the manual has the default of each of the server's limits", () => {
  const help = output("serve", "--help").replace(/\n {20,}/g, " ");
  const rows = [...page("operations.md").matchAll(/^\| `(--[a-z-]+)` \| (\d\w*) \|/gm)];
  assert.ok(rows.length > 10);
  for (const [, option, value] of rows)
    assert.match(help, RegExp(`^ +${option} .*Default: ${value}\\.$`, "m"));
});

test("OpenAPI lists the fields that each kind of upload takes in its address", async (t) => {
  const { paths } = await getJson(await serve(t), "/api/v1/openapi.json");
  const fieldsOf = (kind) => names(paths[`/api/v1/${kind}`].post.parameters).sort();
  const common = ["file_name", "label", "recorded_at", "title"];
  assert.deepEqual(fieldsOf("traces"), [...common, "app", "mapping"].sort());
  assert.deepEqual(fieldsOf("profiles"), [...common, "mapping"].sort());
  assert.deepEqual(fieldsOf("mappings"), common);
  assert.deepEqual(fieldsOf("results"), common);
});
