// The traces to measure: generated once and kept under the build folder, or named by the user.
import { execFileSync } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, renameSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { progress } from "./report.js";

/** Makes `path` from a command's output, unless it is there and newer than the file `source`. */
function derive(path, source, command, args) {
  if (existsSync(path) && statSync(path).mtimeMs > statSync(source).mtimeMs) return;
  progress(`writing ${path}`);
  const fd = openSync(`${path}.part`, "w");
  execFileSync(command, args, { stdio: ["ignore", fd, "inherit"] });
  closeSync(fd);
  renameSync(`${path}.part`, path);
}

export const namedTrace = (path, name = basename(path)) => ({
  name,
  path,
  bytes: statSync(path).size,
});

export function traceMaker(buildDirectory) {
  const directory = join(buildDirectory, "bench");
  const generator = join(buildDirectory, "generate");
  mkdirSync(directory, { recursive: true });
  return {
    directory,

    generate(shape, megabytes, { format = "regular", seed = 1 } = {}) {
      const path = join(directory, `${shape}-${megabytes}-${format}-${seed}.trace`);
      derive(path, generator, generator, [shape, megabytes, format, seed].map(String));
      return namedTrace(path, `${megabytes} MB`);
    },

    gzip(trace) {
      const path = `${trace.path}.gz`;
      derive(path, trace.path, "gzip", ["--stdout", trace.path]);
      return namedTrace(path, trace.name);
    },
  };
}
