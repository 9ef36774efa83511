// A real nginx on loopback, with TLS and the configuration that the manual gives.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import https from "node:https";
import net from "node:net";
import { join } from "node:path";
import { get, temporaryFolder, until } from "./client.js";

export async function freePort() {
  const listener = net.createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

function configuration(folder, port, upstream) {
  const manual = readFileSync(new URL("../../docs/access.md", import.meta.url), "utf8");
  const site = /```nginx\n(.*?)```/s
    .exec(manual)[1]
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("http://127.0.0.1:8080", upstream)
    .replaceAll(/\/etc\/ssl\/\w+|\/var\/log\/nginx/g, folder);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  return `daemon off; master_process off; pid ${folder}/pid; error_log ${folder}/error.log;
    events {}
    http { access_log off; ${paths.map((p) => `${p}_temp_path ${folder}/${p};`).join(" ")}\n${site} }`;
}

/** Starts nginx on `port` until test `t` ends. It passes /artflame/ on to the server `upstream`. */
export async function startProxy(t, port, upstream) {
  const folder = temporaryFolder();
  const [key, certificate] = ["key", "pem"].map((type) => join(folder, `example.com.${type}`));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test";
  const names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate];
  execFileSync("openssl", [...request.split(" "), ...names], { stdio: "pipe" });
  writeFileSync(join(folder, "nginx.conf"), configuration(folder, port, upstream.url));
  const nginx = spawn("nginx", ["-e", "stderr", "-c", join(folder, "nginx.conf")], {
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: ["ignore", "ignore", "inherit"],
  });
  await once(nginx, "spawn");
  t.after(() => nginx.kill());
  const proxy = {
    url: `https://127.0.0.1:${port}`,
    transport: https,
    options: { ca: readFileSync(certificate) },
    log: () => readFileSync(join(folder, "artflame.log"), "utf8"),
  };
  await until(() => get(proxy, "/artflame/healthz").catch(() => false));
  return proxy;
}
