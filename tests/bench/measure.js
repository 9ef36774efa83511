// Timing of commands, and the memory of a running process.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

export function percentile(values, share) {
  const sorted = [...values].sort((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))];
}

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs a command once. Its output goes to /dev/null unless `keepOutput` is set. */
export function measure(command, { keepOutput = false } = {}) {
  return new Promise((resolve, reject) => {
    const startMs = performance.now();
    const child = spawn("/usr/bin/time", ["--quiet", "--format", "\n%M", ...command], {
      stdio: ["ignore", keepOutput ? "pipe" : "ignore", "pipe"],
    });
    let output = "";
    let log = "";
    child.stdout?.on("data", (text) => (output += text));
    child.stderr.on("data", (text) => (log = (log + text).slice(-4096)));
    child.on("error", reject).on("close", (status) => {
      const lines = log.trimEnd().split("\n");
      const peakBytes = Number(lines.pop()) * 1024;
      const failure =
        status === 0 ? null : `status ${status}: ${lines.join(" ").trim().slice(-200)}`;
      resolve({ ms: performance.now() - startMs, peakBytes, output, failure });
    });
  });
}

/** The median time and the highest peak of several results, or the first failure among them. */
export function summarize(results) {
  return {
    ms: median(results.map(({ ms }) => ms)),
    peakBytes: Math.max(...results.map(({ peakBytes }) => peakBytes)),
    failure: results.find(({ failure }) => failure)?.failure ?? null,
  };
}

/** Runs the commands in turn, `runs` times over, so that a busy moment hits them all alike. */
export async function measureInTurn(commands, runs) {
  const results = commands.map(() => []);
  for (let run = 0; run < runs; run++)
    for (const [index, command] of commands.entries()) results[index].push(await measure(command));
  return results.map(summarize);
}

export function processMemoryBytes(pid, field) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(status)?.[1] ?? 0) * 1024;
}

/** Resolves to the result of `work`, and to the anonymous memory of `pid` every 10 ms meanwhile. */
export async function watchMemory(pid, work) {
  const samples = [];
  const sample = () => samples.push(processMemoryBytes(pid, "RssAnon"));
  const timer = setInterval(sample, 10);
  try {
    const result = await work();
    sample();
    return { result, samples };
  } finally {
    clearInterval(timer);
  }
}

/** A GET without compression, timed until the last byte. */
export async function timeRequest(url) {
  const startMs = performance.now();
  const response = await fetch(url, { headers: { "accept-encoding": "identity" } });
  const { byteLength } = await response.arrayBuffer();
  return { ms: performance.now() - startMs, bytes: byteLength, status: response.status };
}

/** Uploads with `curl -F`. The result also has the HTTP `status` and the `reply`. */
export async function timeUpload(serverUrl, path) {
  const form = ["--form", `trace=@"${path.replace(/["\\]/g, "\\$&")}"`];
  const command = ["curl", "-sS", "--noproxy", "*", "-w", "\n%{http_code}", ...form, serverUrl];
  const result = await measure(command, { keepOutput: true });
  if (result.failure) return { ...result, status: 0 };
  const status = Number(result.output.slice(-3));
  const reply = JSON.parse(result.output.slice(0, -3));
  return { ...result, status, reply, failure: reply.error?.message ?? null };
}
