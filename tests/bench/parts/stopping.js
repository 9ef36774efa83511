// How long the server works on after a client has gone, on a trace near the limit of call paths.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../../support/server.js";
import { timeRequest, timeUpload } from "../measure.js";
import { printTable, progress, time } from "../report.js";

const MEGABYTES = 550; // With every path distinct, that is 19.6 million of the 20 million allowed.
const DEPARTURES = 7;
const REQUESTS = [
  "methods?thread=all",
  "flame?thread=all&inverted=true",
  "timeline?width=1500",
  "findings?hide_idle=true",
  "export?format=gecko",
];

async function isWorking(server) {
  const metrics = await (await fetch(`${server.url}/metrics`)).text();
  return /^artflame_running_(queries|exports|ingests) [1-9]/m.test(metrics);
}

/** Kills curl after `delayMs`, and resolves to the time from then until all slots are free. */
async function timeDeparture(server, curlArguments, delayMs) {
  const client = spawn("curl", ["-s", "--noproxy", "*", ...curlArguments], { stdio: "ignore" });
  const closed = once(client, "close");
  await sleep(delayMs);
  client.kill("SIGKILL");
  const leftMs = performance.now();
  await closed;
  while (await isWorking(server)) await sleep(5);
  return performance.now() - leftMs;
}

/** Leaves at evenly spaced moments of work that takes `wholeMs`. */
async function departureRow(server, name, wholeMs, curlArgumentsOf) {
  progress(`stopping: ${name}`);
  const delays = [];
  for (let run = 1; run <= DEPARTURES; run++)
    delays.push(await timeDeparture(server, curlArgumentsOf(run), (wholeMs * run) / (DEPARTURES + 1)));
  return [name, time(wholeMs), time(Math.max(...delays))];
}

async function measureTrace(server, trace) {
  const upload = await timeUpload(server.url, trace.path);
  if (upload.failure) throw new Error(`${trace.name}: ${upload.failure}`);
  const traceUrl = `${server.url}/api/v1/traces/${upload.reply.id}`;
  const rows = [];
  for (const request of REQUESTS) {
    // Another package without methods changes no work, but misses the cache of replies.
    const urlOf = (run) => `${traceUrl}/${request}&app=com.example,unused${run}`;
    const whole = await timeRequest(urlOf(0));
    if (whole.status !== 200) throw new Error(`${request} answered ${whole.status}`);
    rows.push(await departureRow(server, request, whole.ms, (run) => [urlOf(run)]));
  }
  await fetch(traceUrl, { method: "DELETE" });
  const sending = ["--upload-file", trace.path, "-X", "POST", `${server.url}/api/v1/traces`];
  return [...rows, await departureRow(server, "An upload", upload.ms, () => sending)];
}

export async function stopping(bench) {
  for (const trace of bench.hasNamedTraces ? bench.traces() : [bench.generate("distinct", MEGABYTES)]) {
    const server = await startServer();
    try {
      printTable(
        `After the client has gone, on ${trace.name}`,
        ["Request", "Whole time", `Longest of ${DEPARTURES} times until it stops`],
        await measureTrace(server, trace),
      );
    } finally {
      await server.stop();
    }
  }
}
