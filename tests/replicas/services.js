// PostgreSQL, MinIO and PgBouncer servers of the tests' own, on free loopback ports. They end with this process.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export const PASSWORD = "database-password-0123";
export const KEYS = {
  AWS_ACCESS_KEY_ID: "test-key-id",
  AWS_SECRET_ACCESS_KEY: "test/secret+key-0123456789",
};

export const UNSIGNED = ["-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD"];

const NOBODY = { uid: 65534, gid: 65534 };
const run = promisify(execFile);
const bareEnvironment = (home) => ({ PATH: process.env.PATH, HOME: home });

export async function freePort() {
  const listener = net.createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** A server that can be crashed and started again on the same port and folder. */
function service({ command, args, options, folder, crashSignal, probe }) {
  let child;
  process.on("exit", () => {
    child?.kill("SIGCONT");
    child?.kill(crashSignal);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return {
    async start() {
      let log = "";
      let hasEnded = false;
      child = spawn(command, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
      child.stderr.on("data", (text) => (log += text)).unref();
      child.on("error", (error) => (log += error.message)).on("close", () => (hasEnded = true));
      child.unref();
      for (const deadline = Date.now() + 90000; ; await sleep(100)) {
        assert.ok(!hasEnded && Date.now() < deadline, `${command} did not start: ${log}`);
        if (await probe().catch(() => false)) return;
      }
    },
    async crash() {
      child.ref();
      child.kill(crashSignal);
      await once(child, "exit");
    },
  };
}

function postgresProgram(name) {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => b - a) : [];
  const folders = versions.map((version) => join(debian, version, "bin"));
  const folder = folders.find((path) => existsSync(join(path, "initdb")));
  return folder ? join(folder, name) : name;
}

async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "artflame-postgres-"));
  const user = process.getuid() === 0 ? NOBODY : {}; // It refuses to run as root.
  if (user.uid) chownSync(folder, user.uid, user.gid);
  writeFileSync(join(folder, "password"), PASSWORD, { mode: 0o644 });
  const options = { ...user, cwd: folder, env: bareEnvironment(folder) };
  const setup = "-D data -U test --pwfile=password --auth=scram-sha-256 --locale=C.UTF-8 --no-sync";
  await run(postgresProgram("initdb"), setup.split(" "), options);

  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test";
  await run("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], options);
  const tls = { keyFile: join(folder, "key.pem"), certificateFile: join(folder, "cert.pem") };

  const port = await freePort();
  const url = `postgresql://test:${PASSWORD}@127.0.0.1:${port}/postgres`;
  const psql = (text) => [postgresProgram("psql"), ["-XAtq", "-d", url, "-c", text], options];
  const settings = [
    ...["listen_addresses=127.0.0.1", `port=${port}`, "unix_socket_directories=", "fsync=off"],
    ...["ssl=on", `ssl_key_file=${tls.keyFile}`, `ssl_cert_file=${tls.certificateFile}`],
    // Defaults that the server must not depend on.
    ...["standard_conforming_strings=off", "synchronous_commit=off"],
    "default_transaction_isolation=serializable",
  ];
  const server = service({
    command: postgresProgram("postgres"),
    args: ["-D", "data", ...settings.flatMap((setting) => ["-c", setting])],
    ...{ options, folder, crashSignal: "SIGQUIT", probe: () => run(...psql("SELECT 1")) },
  });
  await server.start();
  const query = (text) => execFileSync(...psql(`SET synchronous_commit = on; ${text}`));
  return { ...server, port, url, tls, query: (text) => query(text).toString().trim() };
}

async function startMinio() {
  const folder = mkdtempSync(join(tmpdir(), "artflame-minio-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = bareEnvironment(folder);
  const curl = (method, path, words = [], scope = "s3") => [
    "curl",
    [
      ...["-fsS", "-m", "30", "-X", method, "--aws-sigv4", `aws:amz:us-east-1:${scope}`],
      ...["-u", `${KEYS.AWS_ACCESS_KEY_ID}:${KEYS.AWS_SECRET_ACCESS_KEY}`, ...words, url + path],
    ],
    { env },
  ];
  const server = service({
    command: "minio",
    args: ["server", "--quiet", "--address", `127.0.0.1:${port}`, join(folder, "data")],
    options: {
      env: {
        ...{ ...env, MINIO_UPDATE: "off", MINIO_BROWSER: "off", MINIO_DOMAIN: "localhost" },
        MINIO_ROOT_USER: KEYS.AWS_ACCESS_KEY_ID,
        MINIO_ROOT_PASSWORD: KEYS.AWS_SECRET_ACCESS_KEY,
      },
    },
    ...{ folder, crashSignal: "SIGKILL", probe: () => run(...curl("GET", "/")) },
  });
  await server.start();
  return { ...server, port, url, request: (...request) => execFileSync(...curl(...request)) };
}

export const [postgres, minio] = await Promise.all([startPostgres(), startMinio()]);

/** Keys with a session token, as variables of the environment. */
export function temporaryKeys() {
  const form = ["--data", "Action=AssumeRole&Version=2011-06-15"];
  const grant = minio.request("POST", "/", form, "sts");
  const field = (name) => new RegExp(`<${name}>(.*?)<`).exec(grant)[1];
  return {
    AWS_ACCESS_KEY_ID: field("AccessKeyId"),
    AWS_SECRET_ACCESS_KEY: field("SecretAccessKey"),
    AWS_SESSION_TOKEN: field("SessionToken"),
  };
}

/** Resolves to the port of a PgBouncer in front of `postgres`, in its default session mode. */
export async function startPgBouncer(extraSetting = "") {
  const folder = mkdtempSync(join(tmpdir(), "artflame-pgbouncer-"));
  const user = process.getuid() === 0 ? NOBODY : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const port = await freePort();
  const lines = [
    ...["[databases]", `* = host=127.0.0.1 port=${postgres.port}`, "[pgbouncer]"],
    ...["listen_addr = 127.0.0.1", `listen_port = ${port}`, "unix_socket_dir ="],
    ...["auth_type = scram-sha-256", "auth_file = users", extraSetting, ""],
  ];
  writeFileSync(join(folder, "pgbouncer.ini"), lines.join("\n"), { mode: 0o644 });
  writeFileSync(join(folder, "users"), `"test" "${PASSWORD}"\n`, { mode: 0o644 });
  const options = { ...user, cwd: folder, env: { PATH: `${process.env.PATH}:/usr/sbin` } };
  const query = ["-Xd", postgres.url.replace(postgres.port, port), "-c", "SELECT 1"];
  const probe = () => run(postgresProgram("psql"), query, options);
  const [command, args] = ["pgbouncer", ["pgbouncer.ini"]];
  await service({ command, args, options, folder, crashSignal: "SIGKILL", probe }).start();
  return port;
}
