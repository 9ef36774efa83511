// The field recorded_at, and the order and the ranges that it gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertFailure,
  assertHolds,
  form,
  get,
  getJson,
  postForm,
  runTrace,
  send,
  serve,
  stores,
  TRACES,
} from "./client.js";

const post = (server, run, date) =>
  postForm(server, form(["recorded_at", date], ["trace", runTrace(run), "test.trace"]));
const listed = async (server, query = "") =>
  (await getJson(server, `${TRACES}?${query}`)).traces.map(({ id }) => id);
const patch = (server, id, json) => send(server, "PATCH", `${TRACES}/${id}`, { json });

test("recorded_at is read as people write it", async (t) => {
  const server = await serve(t);
  const cases = {
    "2026-03-02T09:41:07Z": "2026-03-02T09:41:07.000Z",
    " 2026-03-02t09:41:07.123456789z ": "2026-03-02T09:41:07.123Z",
    "2026-03-02T00:11:07.5+05:30": "2026-03-01T18:41:07.500Z",
    "2026-03-02 09:41:07 -0800": "2026-03-02T17:41:07.000Z",
    "2026-03-02T09:41+01": "2026-03-02T08:41:00.000Z",
    "2016-12-31T23:59:60Z": "2017-01-01T00:00:00.000Z",
    "2024-02-29": "2024-02-29T00:00:00.000Z",
  };
  for (const [run, [sent, stored]] of Object.entries(cases).entries())
    assert.equal((await post(server, run, sent)).json.recorded_at, stored, sent);
  const inUrl = `${TRACES}?recorded_at=2026-03-02T09:41:07+01:00`;
  const { json } = await send(server, "POST", inUrl, { body: runTrace("url") });
  assert.equal(json.recorded_at, "2026-03-02T08:41:07.000Z");
  const blank = (await post(server, "blank", "")).json;
  assert.equal(blank.recorded_at, blank.uploaded_at);
});

test("a recorded_at that is wrong or ambiguous is refused with the cause", async (t) => {
  const server = await serve(t);
  const cases = {
    "2026-03-02T09:41:07": /no time zone/,
    "2026-02-29": /not in the calendar/,
    "2026-13-01T00:00:00Z": /not in the calendar/,
    "2026-03-02T24:00:00Z": /not in the calendar/,
    "1969-12-31": /1970/,
    "2026-03-02T09:41:0701": /must be a time such as/,
    "2026-03-02T09:41:07Z!": /must be a time such as/,
    "02/03/2026": /'recorded_at' must be a time such as .*, not '02\/03\/2026'/,
    1772444467: /must be a time such as/,
  };
  for (const [sent, message] of Object.entries(cases))
    assertFailure(await post(server, 1, sent), 400, "bad_field", message);
  await assertHolds(server, []);
});

test("recorded_at orders lists and latest, and since and until select by it", async (t) => {
  const server = await serve(t);
  const now = (await server.upload(runTrace(0))).id;
  const late = (await post(server, 1, "2020-03-02T23:59:59.999Z")).json.id;
  const early = (await post(server, 2, "2020-03-01T12:00:00Z")).json.id;
  assert.equal((await getJson(server, `${TRACES}/latest`)).id, now);
  const cases = {
    "": [now, late, early],
    "since=90d": [now],
    "until=90d": [late, early],
    "since=2020-03-02&until=2020-03-02": [late],
    "until=2020-03-01T13:00:00+01:00": [early],
    "since=2020-03-01T12:00:00.001Z&until=": [now, late],
  };
  for (const [query, ids] of Object.entries(cases))
    assert.deepEqual(await listed(server, query), ids, query);
  assertFailure(await get(server, `${TRACES}?since=90`), 400, "bad_parameter", /such as 90d/);
  assertFailure(await get(server, `${TRACES}?since=1d&until=9d`), 400, "bad_parameter", /Swap/);
});

test("a given date outlasts another upload, and PATCH changes or clears it", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(runTrace(1));
  const other = (await server.upload(runTrace(2))).id;
  const stored = "2020-03-01T12:00:00.000Z";
  assert.deepEqual((await post(server, 1, "2020-03-01T13:00:00+01:00")).json.differences, []);
  assert.equal((await server.upload(runTrace(1))).recorded_at, stored);
  assert.deepEqual((await post(server, 1, "2021-01-01")).json.differences, [
    { field: "recorded_at", stored, sent: "2021-01-01T00:00:00.000Z" },
  ]);
  assert.deepEqual(await listed(server), [other, id]);

  const expected = { recorded_at: "2020-03-01T12:00:00Z" };
  assert.equal((await patch(server, id, { recorded_at: "2019-01-01", expected })).status, 200);
  assertFailure(await patch(server, id, { recorded_at: null, expected }), 409, "edit_conflict");
  const cleared = (await patch(server, id, { recorded_at: null })).json;
  assert.equal(cleared.recorded_at, cleared.uploaded_at);
  assert.deepEqual(await listed(server), [id, other]);
});

test("an upload is the latest even if the clock was ahead for the one before", async (t) => {
  const server = await serve(t);
  await server.upload(runTrace(1));
  stores.runSql(server, "UPDATE files SET recorded_at_ms = recorded_at_ms + 3600000");
  const { id } = await server.upload(runTrace(2));
  assert.equal((await getJson(server, `${TRACES}/latest`)).id, id);
});
