// No upload or change undoes what someone else has set.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { zip } from "../support/zip.js";
import {
  assertFailure,
  assertHolds,
  getJson,
  idOf,
  runTrace,
  send,
  serve,
  TRACES,
} from "./client.js";

const OTHER_MAPPING = "org.other.Cart -> a.a:\n";
const FILES = { traces: shrunkTrace(), profiles: Buffer.from("HSPLa/a;->b()J\n") };

const patch = (server, path, json) => send(server, "PATCH", path, { json });
const storeMapping = (server, body, query = "") =>
  send(server, "POST", `/api/v1/mappings${query}`, { body });
const fieldsOf = ({ title, file_name, labels, mapping }) => ({ title, file_name, labels, mapping });

for (const [kind, bytes] of Object.entries(FILES)) {
  const path = `/api/v1/${kind}/${idOf(bytes)}`;

  test(`${kind}: the same bytes again add what is missing and keep what is there`, async (t) => {
    const server = await serve(t);
    const first = await server.upload(bytes, { fileName: "a", labels: { build: "41", os: "14" } });
    assert.equal(first.differences, undefined);
    const filled = await server.upload(bytes, {
      ...{ fileName: "a", title: "Build 41", mapping: new Blob([MAPPING]) },
      labels: { os: "14", device: "pixel" },
    });
    const labels = { build: "41", device: "pixel", os: "14" };
    const kept = { title: "Build 41", file_name: "a", labels, mapping: idOf(MAPPING) };
    assert.deepEqual([fieldsOf(filled), filled.differences], [kept, []]);

    const cached = await server.upload(bytes, {
      ...{ fileName: "b", title: "Build 42", mapping: new Blob([OTHER_MAPPING]) },
      labels: { build: "42", os: "14" },
    });
    assert.deepEqual(
      cached.differences.sort((a, b) => a.field.localeCompare(b.field)),
      [
        { field: "file_name", stored: "a", sent: "b" },
        { field: "labels.build", stored: "41", sent: "42" },
        { field: "mapping", stored: idOf(MAPPING), sent: idOf(OTHER_MAPPING) },
        { field: "title", stored: "Build 41", sent: "Build 42" },
      ],
    );
    assert.deepEqual([cached, await getJson(server, path)].map(fieldsOf), [kept, kept]);

    const changed = await patch(server, path, { labels: { build: "42", os: null }, pinned: true });
    assert.deepEqual(changed.json.labels, { build: "42", device: "pixel" });
    assert.equal((await server.upload(bytes)).pinned, true);
    assert.equal((await getJson(server, `/api/v1/${kind}?label=build=42`)).total, 1);
  });

  test(`${kind}: a change is refused if a field is no longer as expected`, async (t) => {
    const server = await serve(t);
    const seen = await server.upload(bytes, { labels: { build: "41" } });
    const theirs = { title: "Theirs", labels: { build: null, os: "14" }, pinned: true };
    const expected = { title: seen.title, labels: { build: "41", os: null }, pinned: false };
    assert.equal((await patch(server, path, { ...theirs, expected })).status, 200);
    const before = await getJson(server, path);

    const conflicts = [
      [{ title: "Mine", expected: { title: seen.title } }, /'title' to "Theirs"/],
      [{ labels: { os: "15" }, expected: { labels: { os: null } } }, /'labels.os' to "14"/],
      [{ labels: { build: "42" }, expected: { labels: { build: "41" } } }, /build' to null/],
      [{ title: "Mine", expected: { pinned: false } }, /'pinned' to true/],
    ];
    for (const [json, message] of conflicts) {
      const reply = await patch(server, path, { file_name: "x", ...json });
      assertFailure(reply, 409, "edit_conflict", message);
    }
    for (const wrong of [null, [], { titel: "a" }, { labels: "a" }, { title: {} }])
      assertFailure(await patch(server, path, { title: "Mine", expected: wrong }), 400);
    assert.deepEqual(await getJson(server, path), before);

    // Making the same change as someone else is no conflict, and neither is changing another field.
    const mine = { ...theirs, labels: { a: "b" }, expected: { ...expected, labels: { a: null } } };
    assert.deepEqual((await patch(server, path, mine)).json.labels, { a: "b", os: "14" });
  });

  test(`${kind}: of several changes to one field at once, one wins`, async (t) => {
    const server = await serve(t);
    await server.upload(bytes, { title: "Old" });
    const titles = ["A", "B", "C", "D", "E", "F"];
    const replies = await Promise.all(
      titles.map((title) => patch(server, path, { title, expected: { title: "Old" } })),
    );
    const winners = titles.filter((_, n) => replies[n].status !== 409);
    assert.deepEqual(winners, [(await getJson(server, path)).title]);
  });
}

test("an upload of stored bytes becomes the newest, and keeps the app", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(runTrace(1), { app: "okhttp3" });
  await server.upload(runTrace(2));
  const again = await server.upload(runTrace(1), { app: "com.example", title: "" });
  assert.deepEqual(again.differences, [{ field: "app", stored: "okhttp3", sent: "com.example" }]);
  assert.deepEqual(again.app_packages, ["okhttp3"]);
  assert.equal((await getJson(server, `${TRACES}/latest`)).id, id);
  await assertHolds(server, [id, idOf(runTrace(2))]);
});

test("each trace of a zip tells what differed", async (t) => {
  const server = await serve(t);
  await server.upload(runTrace(1), { fileName: "a.trace", labels: { build: "41" } });
  const both = zip({ "a.trace": runTrace(1), "b.trace": runTrace(2) });
  const { items } = await server.upload(both, { labels: { build: "42" } });
  assert.deepEqual(
    items.map(({ labels, differences }) => [labels.build, differences]),
    [
      ["41", [{ field: "labels.build", stored: "41", sent: "42" }]],
      ["42", undefined],
    ],
  );
});

test("a mapping keeps its name until a PATCH changes it", async (t) => {
  const server = await serve(t);
  const { location } = (await storeMapping(server, MAPPING, "?file_name=41.txt")).headers;
  const { json } = await storeMapping(server, MAPPING, "?file_name=42.txt");
  assert.deepEqual(json.differences, [{ field: "file_name", stored: "41.txt", sent: "42.txt" }]);
  assert.equal((await patch(server, location, { file_name: "42.txt" })).json.file_name, "42.txt");
  assertFailure(await patch(server, location, { app: "a.b" }), 400, "unknown_field");
  assertFailure(await patch(server, `/api/v1/profiles/${json.id}`, {}), 404, "profile_not_found");
});

test("a PATCH whose reply cannot be made changes nothing", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(shrunkTrace());
  await storeMapping(server, MAPPING);
  const state = () => Promise.all([TRACES, `${TRACES}/${id}`].map((path) => getJson(server, path)));
  const before = await state();
  for (const query of ["thread=nope", "thread=99999", "search=(&regex=true", "clock=nope"]) {
    const json = { title: "New", mapping: idOf(MAPPING), labels: { a: "b" } };
    assertFailure(await patch(server, `${TRACES}/latest?${query}`, json), 400);
  }
  assert.deepEqual(await state(), before);
});

test("the list shows the packages of whichever mapping was set last", async (t) => {
  const server = await serve(t);
  const filler = Array.from({ length: 100000 }, (_, n) => `x.Class${n} -> z.z${n}:\n`).join("");
  for (let round = 0; round < 4; round++) {
    const bytes = shrunkTrace({ properties: { round } });
    const path = `${TRACES}/${(await server.upload(bytes)).id}`;
    const { id: mapping } = (await storeMapping(server, MAPPING + filler)).json;
    const slow = round % 2 ? patch(server, path, { mapping }) : server.upload(bytes, { mapping });
    // Takes the mapping off as soon as it shows.
    while (!(await getJson(server, TRACES)).traces[0].mapping);
    await Promise.all([slow, patch(server, path, { mapping: null })]);
    const [listed] = (await getJson(server, TRACES)).traces;
    const { app_packages } = await getJson(server, path);
    assert.deepEqual([listed.mapping, listed.app_packages], [null, app_packages]);
  }
});
