// Compilation profiles on the server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { file, json, output } from "../support/cli.js";
import { APP_MAPPING, appTrace, sampleApp, writeProfile } from "../support/profiles.js";
import { call, writeTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";
import {
  assertFailure,
  assertHolds,
  form,
  FORM_TYPE,
  get,
  getJson,
  idOf,
  postForm,
  postAsBrowser,
  postRaw,
  send,
  serve,
  stores,
  TRACES,
  until,
} from "./client.js";

const PROFILES = "/api/v1/profiles";
const app = sampleApp();
const TEXT = Buffer.from("# Rules\nHSPLcom/example/**->**(**)**\n");

test("an upload is told apart by its bytes, and described as the command does", async (t) => {
  const server = await serve(t);
  const kinds = [
    app.profile,
    zip({ "primary.prof": app.profile }),
    app.apk,
    app.aab,
    zip(app.code),
    TEXT,
    gzipSync(TEXT),
  ];
  for (const bytes of kinds) {
    const { status, headers, json: reply } = await postRaw(server, bytes);
    assert.deepEqual(
      [status, headers.location, reply.url],
      [201, `${PROFILES}/${idOf(bytes)}`, `${server.url}/p/${idOf(bytes)}`],
    );
    assert.deepEqual(reply, { ...reply, ...json("profile", "show", file("upload", bytes)) });
    assert.deepEqual(await getJson(server, headers.location), reply);
  }
  const again = await postAsBrowser(server, app.apk);
  assert.deepEqual([again.status, again.headers.location], [303, `/p/${idOf(app.apk)}`]);
  const { profiles, total } = await getJson(server, PROFILES);
  assert.deepEqual([total, profiles[0].id], [kinds.length, idOf(app.apk)]);
  await assertHolds(server, [], {}, kinds.map(idOf));

  assert.equal((await send(server, "DELETE", `${PROFILES}/${idOf(TEXT)}`)).status, 204);
  assert.equal((await get(server, `/p/${idOf(TEXT)}`)).status, 404);
});

test("a bad profile is refused with its cause, and nothing is kept", async (t) => {
  const server = await serve(t);
  assertFailure(
    await postRaw(server, app.profile.subarray(0, 30)),
    422,
    "damaged_profile",
    /offset 17/,
  );
  assertFailure(await postRaw(server, Buffer.from("La/B;\nHLa/B;\n")), 422, "bad_rule", /line 2/);
  assertFailure(
    await postRaw(server, zip({ "classes.dex": "dex\n035" })),
    422,
    "damaged_dex",
    /offset 0/,
  );
  assertFailure(await postRaw(server, Buffer.from("pro\x00011\0")), 415, "unsupported_version");
  assertFailure(await postRaw(server, Buffer.from("Lorem ipsum\n")), 415, "not_a_method_trace");
  await assertHolds(server, []);
});

test("the route for profiles takes nothing else", async (t) => {
  const server = await serve(t);
  const post = (body, headers) => send(server, "POST", PROFILES, { body, headers });
  for (const trace of [appTrace(), gzipSync(appTrace())])
    assertFailure(await post(trace), 415, "not_a_profile", /This is a trace.*\/api\/v1\/traces/);
  assertFailure(await post(zip({ "a.trace": appTrace() })), 415, "not_a_profile");
  const asForm = { "content-type": FORM_TYPE };
  assertFailure(await post(form(["title", "x"]), asForm), 400, "no_file", /-F profile=@/);
  await assertHolds(server, []);
  for (const bytes of [app.apk, app.profile, TEXT])
    assert.equal((await post(form(["profile", bytes, "a"]), asForm)).json.kind, "profile");
  assertFailure(await get(server, `${PROFILES}/${idOf("none")}`), 404, "profile_not_found");
});

test("a bare profile gets its names from the stored app with its checksums", async (t) => {
  const server = await serve(t);
  const bare = writeProfile("015", app.entries);
  const path = `${PROFILES}/${(await server.upload(bare)).id}`;
  assert.equal((await getJson(server, `${path}/contents`)).named, false);
  assert.match((await get(server, `${path}/rules`)).json.error.message, /indexes, not names/);

  const partial = await server.upload(zip({ "classes.dex": app.first }));
  assert.equal((await getJson(server, `${path}/contents`)).named, false);
  assert.equal(
    (await get(server, `${path}/contents?apk=${partial.id}`)).json.error.code,
    "another_build",
  );

  await server.upload(app.aab);
  const files = [file("bare.prof", bare), "--apk", file("app.aab", app.aab)];
  assert.deepEqual(
    await getJson(server, `${path}/contents`),
    json("profile", "show", "--contents", ...files),
  );
  assert.equal((await get(server, `${path}/rules`)).text, output("profile", "rules", ...files));
  assert.match(
    (await get(server, `${path}/rules?names=original`)).text,
    /^HSLcom\/example\/shop\/Cart;->add/,
  );
});

test("a mapping and a title that come with a profile stay with it", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(app.apk, {
    title: "<b>1.0",
    mapping: new Blob([APP_MAPPING]),
  });
  const [method] = (await getJson(server, `${PROFILES}/${id}/contents`)).methods;
  assert.deepEqual(
    [method.name, method.dex_name],
    ["Lcom/example/shop/Cart;->add(I)V", "La/a;->a(I)V"],
  );
  assert.match((await get(server, `/p/${id}`)).text, /<h1>&#60;b&#62;1.0<\/h1>/);
});

test("a profile's mapping is neither deleted nor expired before the profile", async (t) => {
  const server = await serve(t, { args: ["--max-storage", "1B"] });
  const { id, mapping } = await server.upload(app.apk, { mapping: new Blob([APP_MAPPING]) });
  await assertHolds(server, [], {}, [id, mapping]);
  const refusal = await send(server, "DELETE", `/api/v1/mappings/${mapping}`);
  assertFailure(refusal, 409, "mapping_in_use", /1 profile/);
  await server.upload(TEXT, { mapping: new Blob(["a.B -> c.d:\n"]) });
  await until(async () => (await get(server, `/api/v1/mappings/${mapping}`)).status === 404);
});

test("coverage is what the command gives", async (t) => {
  const server = await serve(t);
  const trace = await server.upload(appTrace());
  const { id } = await server.upload(app.aab);
  const route = `${TRACES}/${trace.id}/coverage`;
  const command = [
    "profile",
    "coverage",
    file("app.aab", app.aab),
    "--trace",
    file("app.trace", appTrace()),
  ];
  assert.deepEqual(await getJson(server, `${route}?profile=${id}`), json(...command));
  assert.deepEqual(
    await getJson(server, `${route}?profile=${id}&startup=true&limit=1`),
    json(...command, "--startup", "--limit", "1"),
  );
  assert.equal(
    (await get(server, `${route}?profile=${id}&format=rules`)).text,
    output(...command, "--rules"),
  );
  for (const query of [
    "",
    "profile=x",
    `profile=${id}&format=csv`,
    `profile=${id}&startup=maybe`,
    `profile=${id}&nothing=1`,
  ])
    assert.equal((await get(server, `${route}?${query}`)).status, 400, query);
  assert.equal((await get(server, `${route}?profile=${trace.id}`)).status, 404);
});

test("rules for a shrunk trace need a mapping, which may have come with the profile", async (t) => {
  const server = await serve(t);
  const steps = [call("a.a.a(I)V", 1000), call("a.a.c()V", 1000)];
  const trace = await server.upload(writeTrace({ threads: [{ name: "main", steps }] }));
  const route = (profile) => `${TRACES}/${trace.id}/coverage?profile=${profile.id}`;
  const text = await server.upload("HSPLcom/example/shop/Cart;->add(I)V\n");
  assertFailure(await get(server, route(text)), 400, "needs_mapping");
  const apk = await server.upload(app.apk);
  assertFailure(await get(server, `${route(apk)}&format=rules`), 400, "needs_mapping");

  await postForm(server, form(["trace", app.apk, "app.apk"], ["mapping", APP_MAPPING, "m.txt"]));
  assert.match((await get(server, `${route(apk)}&format=rules`)).text, /shop\/Cart;->c/);
  assert.doesNotMatch((await get(server, `${route(apk)}&format=frames`)).text, /needs_mapping/);
});

test("an app is read once for coverage, and anew when another is found", async (t) => {
  const server = await serve(t);
  const trace = await server.upload(appTrace());
  const bare = await server.upload(writeProfile("015", app.entries));
  const route = `${TRACES}/${trace.id}/coverage?profile=${bare.id}`;
  assertFailure(await get(server, route), 400, "needs_app");

  const apk = await server.upload(app.apk);
  const [first, ...others] = await Promise.all([1, 2, 3].map(() => getJson(server, route)));
  stores.loseOriginal(server, apk.id);
  for (const again of [...others, await getJson(server, route)]) assert.deepEqual(again, first);
  assert.doesNotMatch(JSON.stringify(first), /shop/);

  await server.upload(app.aab);
  for (const time of ["first", "second"])
    assert.match((await get(server, route)).text, /com\.example\.shop/, time);
});
