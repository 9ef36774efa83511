// The whole way from a month of nightly uploads to the message that names the slower method.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PARSE } from "../support/builds.js";
import { nightFiles, nights, SLOW_NIGHT } from "../support/nights.js";
import { listen } from "../support/webhook.js";
import { zip } from "../support/zip.js";
import { getJson, serve, stores, temporaryFolder, until } from "./client.js";

test("thirty nights with restarts give one series, one step, one message and the method", async (t) => {
  const { requests, url } = await listen(t);
  const options = { dataDir: temporaryFolder(), args: ["--webhook", url] };
  let server = await serve(t, options);
  const upload = (night, branch, prefix = "") =>
    server.upload(zip(nightFiles(night)), { labels: { build: prefix + night, branch } });

  // The second restart comes after the app has got slower, and before that is certain.
  const endings = { 10: "kill", [SLOW_NIGHT]: "stop" };
  const announced = [];
  for (const night of nights()) {
    announced.push(...(await upload(night, "main")).build.new_steps);
    if (!endings[night]) continue;
    // An upload ends just after its reply. A crash before then delays a replica's messages by minutes.
    const running = `SELECT count(*) FROM holds WHERE until_ms > ${Date.now() + 60000}`;
    await until(() => Number(stores.runSql(server, running)) === 0);
    await server[endings[night]]();
    server = await serve(t, options);
  }
  for (const night of nights()) assert.equal((await upload(night, "main")).build.has_changed, false);

  const allSeries = async () => (await getJson(server, "/api/v1/trends")).series;
  await until(async () => requests.length && (await allSeries())[0].steps[0].cause);
  const [series, ...otherSeries] = await allSeries();
  assert.deepEqual(otherSeries, []);
  assert.deepEqual(
    series.builds.map(({ build, runs }) => [Number(build), runs.length]),
    nights().map((night) => [night, 10]),
  );
  const [step, ...otherSteps] = series.steps;
  assert.deepEqual(otherSteps, []);
  assert.deepEqual([step.build, step.direction], [`${SLOW_NIGHT}`, "worse"]);
  assert.ok(Math.abs(step.change_percent - 15) < 2, `${step.change_percent}%`);
  assert.ok(step.cause.startsWith(`\`${PARSE}\``), step.cause);
  assert.deepEqual(announced, [{ id: step.id, series: series.id, direction: "worse" }]);

  // Messages go out oldest first, so once another branch's has come, a second one would have too.
  for (const night of nights(27).slice(7)) await upload(night, "other", "other-");
  await until(() => requests.length > 1);
  const messages = requests.map(({ json }) => json);
  assert.deepEqual(
    messages.map(({ build }) => build),
    [`${SLOW_NIGHT}`, `other-${SLOW_NIGHT}`],
  );
  assert.ok(messages[0].text.includes(PARSE), messages[0].text);
  assert.equal(messages[0].steps.length, 1);
});
