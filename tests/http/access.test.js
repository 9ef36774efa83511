import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { resultsJson } from "../support/results.js";
import {
  assertFailure,
  assertHolds,
  bearer,
  canRun,
  connect,
  failToServe,
  get,
  getJson,
  head,
  postRaw,
  READ_TOKEN,
  runTrace,
  send,
  serve,
  serveWithTokens,
  temporaryFolder,
  tokenFile,
  TRACES,
  until,
  WRITE_TOKEN,
} from "./client.js";

const asWriter = bearer(WRITE_TOKEN);

function signIn(server, token, { next = "/", headers } = {}) {
  const body = new URLSearchParams({ token, next }).toString();
  return send(server, "POST", "/sign-in", { body, headers });
}

async function cookieFor(server, token) {
  return { cookie: (await signIn(server, token)).headers["set-cookie"][0].split(";")[0] };
}

test("every route refuses a missing, wrong or too weak credential", async (t) => {
  const server = await serveWithTokens(t);
  const { id } = await server.upload(runTrace(1));
  const other = await server.upload(runTrace(2), { mapping: new Blob(["a.B -> c.d:\n"]) });
  const profile = await server.upload(Buffer.from("HSPLa/B;->run()V\n"));
  const results = await server.upload(resultsJson({ benchmarks: [{ metrics: { timeNs: [1] } }] }));
  const ids = { mappings: other.mapping, profiles: profile.id, p: profile.id, results: results.id };
  const sign = async (trace) =>
    (await send(server, "POST", "/api/v1/links", { json: { trace }, headers: asWriter })).json;
  const { signature } = await sign(id);
  const { cookie } = await cookieFor(server, WRITE_TOKEN);
  const credentials = [
    { name: "nothing", status: 401 },
    { name: "a wrong token", headers: bearer(`${WRITE_TOKEN}x`), status: 401 },
    { name: "half a token", headers: bearer(WRITE_TOKEN.slice(0, 9)), status: 401 },
    { name: "an empty token", headers: bearer(""), status: 401 },
    { name: "a later expiry", headers: { cookie: cookie.replace(".1", ".2") }, status: 401 },
    { name: "another session", headers: { cookie: cookie.replace(/=./, "=x") }, status: 401 },
    { name: "a link as cookie", headers: { cookie: `artflame_session=${signature}` }, status: 401 },
    { name: "a cookie as link", query: `&signature=${cookie.split("=")[1]}`, status: 403 },
    {
      name: "another's link",
      query: `&signature=${(await sign(other.id)).signature}`,
      status: 403,
    },
    { name: "a link", query: `&signature=${signature}`, grants: ["link"], status: 403 },
    { name: "a read token", headers: bearer(READ_TOKEN), grants: ["link", "read"], status: 403 },
    {
      name: "a read cookie",
      headers: await cookieFor(server, READ_TOKEN),
      grants: ["link", "read"],
      status: 403,
    },
  ];

  const unguarded = [];
  const openToLinks = [];
  const { paths } = await getJson(server, "/api/v1/openapi.json", asWriter);
  for (const [pattern, operations] of Object.entries(paths)) {
    for (const [method, { "x-access": needs }] of Object.entries(operations)) {
      assert.ok(method === "get" || needs === "write" || needs === "none");
      if (needs === "none") unguarded.push(`${method} ${pattern}`);
      if (needs === "link") openToLinks.push(pattern.replace("/api/v1/traces/{id}", ""));
      for (const { name, headers, query = "", grants = [], status } of credentials) {
        if (needs === "none") continue;
        const needed = {
          export: "format=svg",
          method: "method=a.b",
          compare: `base=${id}&head=${id}`,
          coverage: `profile=${profile.id}`,
        }[pattern.split("/").at(-1)];
        const path = `${pattern.replace("{id}", ids[pattern.split("/").at(pattern.startsWith("/api/") ? 3 : 1)] ?? id)}?${needed ?? ""}${query}`;
        const reply = await send(server, method.toUpperCase(), path, { headers });
        // The link is one to a trace.
        const isBeyondLink = name === "a link" && pattern.endsWith("/trends");
        const expected = grants.includes(needs) && !isBeyondLink ? 200 : status;
        assert.equal(reply.status, expected, `${method} ${pattern} with ${name}`);
        if (expected === 401) assert.match(reply.headers["www-authenticate"], /^Bearer/);
      }
    }
  }
  assert.deepEqual(unguarded.sort(), [
    ...["get /healthz", "get /readyz", "get /sign-in", "get /static/{path}"],
    ...["post /sign-in", "post /sign-out"],
  ]);
  const linkViews = [
    ...["", "/api/v1/trends", "/embed/trends", "/embed/{id}", "/export", "/findings", "/flame"],
    ...["/method", "/methods", "/metrics", "/progress", "/timeline"],
  ];
  assert.deepEqual(openToLinks.sort(), linkViews);
  const bundles = (await get(server, "/sign-in")).text.match(/\/static\/[^"]+/g);
  for (const path of ["/healthz", "/readyz", "/sign-in", ...bundles])
    assert.equal((await get(server, path)).status, 200);
  await assertHolds(server, [id, other.id], asWriter, [other.mapping, profile.id, results.id]);

  await get(server, `/embed/${id}%3Fsignature%3D${signature}`);
  await get(server, `/embed/${id}&signature=${signature}`);
  await server.stop();
  for (const secret of [WRITE_TOKEN, READ_TOKEN, signature, cookie.split("=")[1]])
    assert.ok(!server.log().includes(secret.slice(2, 22)), `${secret} was logged`);
});

test("an upload without a token is refused before its body", async (t) => {
  const server = await serveWithTokens(t);
  const client = await connect(server);
  await client.write(head("POST", "/", { "Content-Length": 1e6, Expect: "100-continue" }));
  assert.match(await client.closed, /^HTTP\/1.1 401/);
});

test("signing in gives a cookie and returns to the page", async (t) => {
  const server = await serveWithTokens(t);
  const page = await get(server, "/t/latest");
  assert.equal(page.status, 401);
  assert.match(page.text, /<form method="post" action="\/sign-in">/);

  const inFrame = { "sec-fetch-dest": "iframe", "sec-fetch-site": "cross-site" };
  const framed = await get(server, "/embed/latest", inFrame);
  assert.match(framed.text, /needs a signed link/);
  assert.doesNotMatch(framed.text, /<form/, "its cookie would not be kept");

  const wrong = await signIn(server, "guess");
  assert.deepEqual([wrong.status, wrong.headers["set-cookie"]], [401, undefined]);
  assert.match(wrong.text, /does not know this token.*<form/s);

  const next = `/t/latest?search=a%20b&tab=${"x".repeat(5000)}`;
  const right = await signIn(server, ` ${WRITE_TOKEN}\n`, { next });
  assert.deepEqual([right.status, right.headers.location], [303, next]);
  const [cookie] = right.headers["set-cookie"];
  assert.match(cookie, /; Path=\/; Max-Age=\d+; HttpOnly; SameSite=Lax$/);
  assert.ok(!cookie.includes(WRITE_TOKEN));
  const headers = { cookie: `theme=dark; ${cookie.split(";")[0]}` };
  assert.match((await get(server, "/", headers)).text, /"write"/);
  assert.equal((await postRaw(server, runTrace(1), headers)).status, 201);

  const out = await send(server, "POST", "/sign-out", { headers });
  assert.match(out.headers["set-cookie"][0], /^artflame_session=; .*Max-Age=0/);
});

test("signing in never leads to another site", async (t) => {
  const server = await serveWithTokens(t);
  const hosts = ["//a.invalid", "/\\a.invalid", "https://a.invalid", "/\t/a.invalid"];
  for (const next of [...hosts, "/\r\nX: y", ""])
    assert.equal((await signIn(server, READ_TOKEN, { next })).headers.location, "/");
});

test("a session outlives a restart, but not its token", async (t) => {
  const dataDir = temporaryFolder();
  const first = await serveWithTokens(t, { dataDir });
  const reader = await cookieFor(first, READ_TOKEN);
  const writer = await cookieFor(first, WRITE_TOKEN);
  await first.stop();
  const second = await serve(t, { dataDir, env: { ARTFLAME_WRITE_TOKEN: WRITE_TOKEN } });
  assert.equal((await get(second, TRACES, writer)).status, 200);
  assert.equal((await get(second, TRACES, reader)).status, 401);
});

test("a token file may come from any editor, and a bad one is refused by line", async (t) => {
  const text = `\ufeff# CI\r\n\r\n  write\t${WRITE_TOKEN} \r\nread ${WRITE_TOKEN}\nread a+b/c=`;
  const env = { ARTFLAME_TOKENS: tokenFile(text), ARTFLAME_READ_TOKEN: READ_TOKEN };
  const server = await serve(t, { env, token: WRITE_TOKEN });
  await server.upload(runTrace(1));
  assert.equal((await get(server, TRACES, { authorization: "bearer a+b/c=" })).status, 200);
  assert.equal((await get(server, TRACES, bearer(READ_TOKEN))).status, 200);
  assert.equal((await signIn(server, "a+b/c=")).status, 303);
  assert.match(server.log(), /short enough to guess/);

  const cases = [
    ["read fine\nhunter2\n", /line 2: expected/],
    ["write\n", /line 1: a secret/],
    ["write hunter2 # CI\n", /line 1: a secret/],
    [Buffer.from("\ufeffwrite hunter2\n", "utf16le"), /line 1: .*UTF-8/],
    ["# nothing\n", /has no tokens/],
    ["# CI\rwrite hunter2\r", /line 1 ends in CR alone/],
  ];
  for (const [content, message] of cases) {
    const { status, stderr } = failToServe(["--tokens", tokenFile(content)]);
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /hunter2/);
  }
  assert.doesNotMatch(failToServe(["--tokens", "hunter2"]).stderr, /hunter2|^$/);
});

test("wrong guesses lock short tokens out for a while, and nothing else", async (t) => {
  const server = await serveWithTokens(t, { env: { ARTFLAME_READ_TOKEN: "short" } });
  const session = await cookieFor(server, "short");
  const status = async (headers) => (await get(server, TRACES, headers)).status;
  let guesses = 0;
  while (guesses < 1000 && (await status(bearer(`guess${guesses}`))) === 401) guesses++;
  assert.ok(guesses >= 100 && guesses < 1000, `${guesses} guesses`);

  // The allowance grows back all the while, so a wrong guess first uses up what there is.
  const isRefused = async (request) =>
    (await status(bearer("guess"))) === 429 && (await request()).headers["retry-after"];
  await until(() => isRefused(() => get(server, TRACES, bearer("short"))));
  await until(() => isRefused(() => signIn(server, "short")));
  assert.deepEqual([await status(asWriter), await status(session)], [200, 200]);
  await until(async () => (await status(bearer("short"))) === 200);
});

test("the server's own failures are explained only to those with a token", async (t) => {
  const server = await serveWithTokens(t);
  rmSync(server.dataDir, { recursive: true });
  assertFailure(await get(server, "/readyz"), 503, null, /^The server cannot .* log says why\.$/);
  await until(() => /readyz.*message="The data directory/.test(server.log()));
  assert.match((await postRaw(server, runTrace(1), asWriter)).text, /data directory/);
});

test("an open server answers only to the names of this machine, and not to a proxy", async (t) => {
  const server = await serve(t);
  for (const host of ["localhost", "LocalHost:80", "127.0.0.2:1", "[::1]:8080", "app.localhost"])
    assert.equal((await get(server, TRACES, { host })).status, 200, host);
  for (const host of ["a.invalid", "localhost.a.invalid", "127.0.0.1.a.invalid:80", "xlocalhost"])
    assertFailure(await get(server, TRACES, { host }), 403, "foreign_host");
  assertFailure(await get(server, TRACES, { host: 'localhost:"><' }), 400, "bad_host");
  for (const name of ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via"])
    assertFailure(await get(server, TRACES, { [name]: "x" }), 403, "proxy_needs_tokens");
});

test("--no-auth lets a proxy in", async (t) => {
  const server = await serve(t, { args: ["--no-auth"] });
  const headers = { host: "traces.invalid", "x-forwarded-proto": "https" };
  const { json } = await postRaw(server, runTrace(1), headers);
  assert.equal(json.url, `https://traces.invalid/t/${json.id}`);
});

test("a public URL needs tokens or --no-auth, and not both", () => {
  const exposed = failToServe(["--public-url", "https://traces.invalid"]);
  assert.equal(exposed.status, 2);
  assert.match(exposed.stderr, /--tokens.*--no-auth/);
  assert.equal(failToServe(["--no-auth", "--tokens", tokenFile()]).status, 2);
});

// In a network of its own, so that even a broken guard would expose nothing.
const skip = !canRun("unshare", "-rn", "true") && "needs user namespaces";
test("an address other than loopback needs tokens or --no-auth", { skip }, () => {
  for (const address of ["0.0.0.0:0", "[::]:0"]) {
    const { status, stderr } = failToServe(["--listen", address], { wrapper: ["unshare", "-rn"] });
    assert.equal(status, 2);
    assert.match(stderr, /other than loopback/);
  }
});

test("another site's page cannot write, on an open server or with a cookie", async (t) => {
  const guarded = await serveWithTokens(t);
  const setups = [
    [await serve(t), {}],
    [guarded, await cookieFor(guarded, WRITE_TOKEN)],
  ];
  const foreign = [
    { origin: "https://a.invalid" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1", "sec-fetch-site": "same-site" },
    { "sec-fetch-site": "cross-site" },
  ];
  for (const [server, credential] of setups) {
    const upload = (headers) => postRaw(server, runTrace(1), { ...credential, ...headers });
    for (const headers of foreign) assertFailure(await upload(headers), 403, "cross_site");
    await assertHolds(server, [], credential);
    assert.equal((await upload({ origin: server.url })).status, 201);
    const read = await get(server, TRACES, { ...credential, ...foreign[0] });
    assert.equal(read.headers["access-control-allow-origin"], undefined);
  }
  assert.equal((await signIn(guarded, WRITE_TOKEN, { headers: foreign[0] })).status, 403);
});

test("--cors-origin and --frame-ancestor name the sites that may call and frame", async (t) => {
  const args = ["--cors-origin", "https://a.invalid/, https://b.invalid:443"];
  args.push("--frame-ancestor", "https://*.c.invalid", "--frame-ancestor", "http://d.invalid:3000");
  const server = await serveWithTokens(t, { args });
  const preflight = (origin) => send(server, "OPTIONS", TRACES, { headers: { origin } });
  const { status, headers } = await preflight("https://b.invalid");
  assert.equal(status, 204);
  assert.equal(headers["access-control-allow-origin"], "https://b.invalid");
  assert.equal(headers["access-control-allow-methods"], "GET, HEAD, POST");
  assert.match(headers["access-control-allow-headers"], /Authorization/);
  assert.equal(headers["access-control-allow-credentials"], undefined);
  for (const origin of ["http://a.invalid", "https://a.invalid.e.invalid", "null"])
    assert.equal((await preflight(origin)).headers["access-control-allow-origin"], undefined);
  const stored = await postRaw(server, runTrace(1), { ...asWriter, origin: "https://a.invalid" });
  assert.equal(stored.headers["access-control-allow-origin"], "https://a.invalid");

  const policy = async (path) =>
    (await get(server, path, asWriter)).headers["content-security-policy"];
  assert.match(
    await policy("/embed/latest"),
    /'self' https:\/\/\*.c.invalid http:\/\/d.invalid:3000$/,
  );
  assert.match(await policy("/t/latest"), /frame-ancestors 'self'$/);
});

test("--cors-origin '*' lets any site read an open server, but not write", async (t) => {
  const server = await serve(t, { args: ["--cors-origin", "*"] });
  const headers = { origin: "https://a.invalid" };
  assert.equal((await get(server, TRACES, headers)).headers["access-control-allow-origin"], "*");
  assertFailure(await postRaw(server, runTrace(1), headers), 403, "cross_site");
});
