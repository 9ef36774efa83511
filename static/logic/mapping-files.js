// Recognises an R8 or ProGuard mapping by its first lines, whatever the file is called.

const START_BYTES = 64 << 10;
const GZIP_MAGIC = [0x1f, 0x8b];
const CLASS_LINE = /^[^\s#]+ -> \S+:$/;

/** @param {Blob} file */
async function readStart(file) {
  const start = new Uint8Array(await file.slice(0, START_BYTES).arrayBuffer());
  if (!GZIP_MAGIC.every((byte, i) => start[i] === byte)) return start;
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const { value } = await reader.read();
  await reader.cancel();
  return value;
}

/**
 * False for a file that cannot be read, whose upload will say why.
 * @param {Blob} file
 */
export async function isMapping(file) {
  const text = new TextDecoder().decode(await readStart(file).catch(() => undefined));
  const lines = text.split(/[\r\n]/).map((line) => line.trim());
  return CLASS_LINE.test(lines.find((line) => line && !line.startsWith("#")) ?? "");
}
