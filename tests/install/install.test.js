// Each way to install gives a program that does its main job with the sources gone.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { directory, execute, read, succeed } from "../support/cli.js";
import { startServer } from "../support/server.js";
import { smallTrace } from "../support/traces.js";

const checkout = fileURLToPath(new URL("../..", import.meta.url));
const has = (command) => execute("sh", ["-c", `command -v ${command}`]).status === 0;

// Unoptimised, to be quick, and free of the flags of the make that runs these tests.
function make(sources, ...args) {
  const words = ["-C", sources, `-j${availableParallelism()}`, "CFLAGS=-O0", ...args];
  return succeed("make", words, { env: { MAKEFLAGS: "", BUILD: "build" } });
}

/** Unpacks the result of `make dist` into a folder of this name. */
function unpackSources(name) {
  const packed = join(directory, `${name}-dist`);
  make(checkout, "dist", `BUILD=${packed}`);
  const [tarball] = readdirSync(packed);
  assert.match(tarball, /^artflame-\d+\.\d+\.\d+\.tar\.gz$/);
  mkdirSync(join(directory, name));
  succeed("tar", ["-xf", join(packed, tarball), "-C", name, "--strip-components=1"]);
  return join(directory, name);
}

async function assertDoesItsMainJob(program) {
  // The wrapper swaps the built program for the installed one.
  const wrapper = ["sh", "-c", 'shift; cd /; exec "$0" "$@"', program];
  const server = await startServer({ wrapper });
  try {
    const { id, url } = await server.upload(smallTrace());
    const page = await (await fetch(url)).text();
    const script = new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], url);
    assert.match((await fetch(script)).headers.get("content-type"), /javascript/);
    const get = async (route) => (await fetch(`${server.url}/api/v1/traces/${id}/${route}`)).json();
    assert.ok((await get("flame")).frames.name.includes("com.example.app.Store.parse"));
    const { threads } = await get("export?format=gecko");
    assert.deepEqual(
      threads.map(({ name }) => name),
      ["main", "worker"],
    );
  } finally {
    await server.stop();
  }
}

test("make dist, then make install under DESTDIR and PREFIX, then uninstall", async () => {
  const sources = unpackSources("tarball");
  const destination = [`DESTDIR=${join(directory, "staged root")}`, "PREFIX=/opt/flame"];
  make(sources, "install", ...destination);
  rmSync(sources, { recursive: true });

  const prefix = "staged root/opt/flame";
  await assertDoesItsMainJob(join(directory, prefix, "bin/artflame"));
  const unit = String(read(`${prefix}/lib/systemd/system/artflame.service`));
  assert.match(unit, /^ExecStart="\/opt\/flame\/bin\/artflame" serve$/m);
  assert.ok(existsSync(join(directory, prefix, "share/doc/artflame/screenshot.png")));
  const manual = execute("groff", [
    "-man",
    "-Tutf8",
    "-ww",
    "-P-cbou",
    `${prefix}/share/man/man1/artflame.1`,
  ]);
  assert.equal(manual.stderr, "");
  for (const words of ["artflame convert", "--max-upload", "EXIT STATUS"])
    assert.ok(manual.stdout.includes(words), words);

  make(checkout, "uninstall", ...destination);
  assert.equal(succeed("find", ["staged root", "-type", "f"]), "");
});

test("make deb", { skip: !has("dpkg-deb") && "this system has no dpkg" }, async () => {
  const sources = unpackSources("for-deb");
  make(sources, "deb");
  const name = readdirSync(join(sources, "build")).find((entry) => entry.endsWith(".deb"));
  const deb = join(sources, "build", name);
  assert.match(succeed("dpkg-deb", ["--field", deb, "Depends"]), /libmicrohttpd12.*libcurl4 \(>= 7.88/);
  succeed("dpkg-deb", ["--extract", deb, "deb-root"]);
  rmSync(sources, { recursive: true });

  await assertDoesItsMainJob(join(directory, "deb-root/usr/bin/artflame"));
  assert.ok(existsSync(join(directory, "deb-root/usr/share/man/man1/artflame.1.gz")));
  assert.equal(statSync(join(directory, "deb-root/etc/default/artflame")).mode & 0o777, 0o600);
});

const skip = !existsSync(join(checkout, ".git")) && "these sources are not a Git checkout";
test("git clone, then make install", { skip }, async () => {
  succeed("git", ["clone", "--quiet", "--depth=1", pathToFileURL(checkout).href, "clone"]);
  make("clone", "install", `PREFIX=${join(directory, "prefix")}`);
  rmSync(join(directory, "clone"), { recursive: true });
  await assertDoesItsMainJob(join(directory, "prefix/bin/artflame"));
});
