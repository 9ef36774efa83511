// Uploads as real clients write them, and the recipes of the manual.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import {
  assertFailure,
  bearer,
  canRun,
  form,
  FORM_TYPE,
  getJson,
  idOf,
  runTrace,
  send,
  serve,
  serveWithTokens,
  temporaryFolder,
  TRACES,
  WRITE_TOKEN,
} from "./client.js";

const NAME = "größe 1.trace";
const ENCODED_WORD = `"=?utf-8?B?${Buffer.from(NAME).toString("base64")}?="`;
const JAVA = { accept: "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2" };
const BROWSER = { accept: "text/html,application/xhtml+xml,*/*;q=0.8" };

const CLIENTS = {
  ".NET and PowerShell": {
    type: 'multipart/form-data; boundary="fence"',
    parameters: `; name=trace; filename=${ENCODED_WORD}; filename*=utf-8''${encodeURI(NAME)}`,
  },
  ".NET without filename*": { parameters: `; name=trace; filename=${ENCODED_WORD}` },
  Ktor: { parameters: "; name=trace; filename=a.trace", name: "a.trace" },
  "Apache HttpClient": {
    type: `${FORM_TYPE}; charset=UTF-8`,
    parameters: `; name="trace"; filename="${NAME}"\r\nContent-Transfer-Encoding: binary`,
  },
  "no spaces": { parameters: `;name="trace";filename="${NAME}"` },
  "escaped quotes": { parameters: '; name="trace"; filename="a \\"b\\""', name: 'a "b"' },
  "a capital, and lines after the end": {
    type: "multipart/form-data; Boundary=fence",
    parameters: `; name="trace"; filename="${NAME}"`,
    epilogue: "\r\nThe end\r\n",
  },
};

test("every client's form is stored under its file's name", async (t) => {
  const server = await serve(t);
  for (const [i, [title, client]] of Object.entries(CLIENTS).entries()) {
    const { type = FORM_TYPE, parameters, name = NAME, epilogue = "" } = client;
    const start = `--fence\r\nContent-Disposition: form-data${parameters}\r\n\r\n`;
    const pieces = [start, runTrace(i), `\r\n--fence--\r\n${epilogue}`];
    const body = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
    const { status, json } = await send(server, "POST", "/", {
      body,
      headers: { ...JAVA, "content-type": type },
    });
    assert.deepEqual([status, json.id, json.file_name], [201, idOf(runTrace(i)), name], title);
  }
});

const poster = (server, path, headers) => (bytes) =>
  send(server, "POST", path, {
    body: form(["trace", bytes, "a.trace"]),
    headers: { "content-type": FORM_TYPE, ...headers },
  });

test("a browser's form is sent on to the viewer, or shown a page that says why not", async (t) => {
  const server = await serve(t);
  for (const headers of [BROWSER, { "sec-fetch-mode": "navigate" }]) {
    const post = poster(server, "/", headers);
    const stored = await post(runTrace(1));
    assert.deepEqual([stored.status, stored.headers.location], [303, `/t/${idOf(runTrace(1))}`]);
    const refused = await post("");
    assert.equal(refused.status, 400);
    assert.match(refused.text, /<!doctype html>.*empty/is);
  }
});

test("a script gets JSON though it accepts HTML, and so does everyone under /api/", async (t) => {
  const server = await serve(t);
  const navigation = { ...BROWSER, "sec-fetch-mode": "navigate" };
  const posts = [
    poster(server, "/", JAVA),
    poster(server, "/", { ...BROWSER, "sec-fetch-mode": "cors" }),
    poster(server, TRACES, navigation),
  ];
  for (const [i, post] of posts.entries()) {
    assert.equal((await post(runTrace(i))).json.id, idOf(runTrace(i)));
    assertFailure(await post(""), 400, "empty_upload");
  }
  const example = await send(server, "POST", "/api/v1/example", { headers: navigation });
  assert.equal(example.status, 201);
});

const manual = readFileSync(new URL("../../docs/uploading.md", import.meta.url), "utf8");
const RECIPES = {
  kotlin: [
    "build.gradle.kts",
    ...["gradle", "--quiet", "--offline", "--no-daemon", "--configuration-cache", "uploadTrace"],
    ...[`-Ptrace=${NAME}`, "-Pbranch=a&b"],
  ],
  powershell: ["upload.ps1", "pwsh", "upload.ps1", NAME, "a&b"],
};

for (const [language, [script, command, ...args]] of Object.entries(RECIPES)) {
  const skip = !canRun("sh", "-c", `command -v ${command}`) && `${command} is not installed`;
  test(`the manual's recipe for ${command} uploads, or says why not`, { skip }, async (t) => {
    const server = await serveWithTokens(t);
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, script), manual.split(`\`\`\`${language}\n`)[1].split("```")[0]);
    const env = {
      ...process.env,
      ...{ ARTFLAME_URL: server.url, ARTFLAME_TOKEN: WRITE_TOKEN, LC_ALL: "C.UTF-8" },
      ...{ POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" },
    };
    const upload = (bytes) => {
      writeFileSync(join(cwd, NAME), bytes);
      return promisify(execFile)(command, args, { cwd, env });
    };
    const { stdout } = await upload(runTrace(1));
    const stored = await getJson(server, `${TRACES}/${idOf(runTrace(1))}`, bearer(WRITE_TOKEN));
    assert.deepEqual(
      [stdout.trim(), stored.file_name, stored.labels],
      [stored.url, NAME, { branch: "a&b" }],
    );
    await assert.rejects(upload(""), /empty_upload/);
  });
}
