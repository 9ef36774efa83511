// Writes zip files for tests.
import { deflateRawSync, gzipSync } from "node:zlib";

// Node 18's zlib has no crc32(), but gzip's trailer holds one.
export const crc32 = (bytes) => gzipSync(bytes, { level: 0 }).subarray(-8).readUInt32LE();

function fields(...pairs) {
  return Buffer.concat(
    pairs.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

/** `entries` maps each name to its content. */
export function zip(entries) {
  const bodies = [];
  const directory = [];
  let offset = 0;
  for (const [path, content] of Object.entries(entries)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes);
    const shared = Buffer.concat([
      fields([2, 20], [2, 0x800], [2, 8], [4, 0x210000], [4, crc32(bytes)]),
      fields([4, packed.length], [4, bytes.length], [2, name.length], [2, 0]),
    ]);
    bodies.push(Buffer.concat([Buffer.from("PK\x03\x04"), shared, name, packed]));
    directory.push(Buffer.from("PK\x01\x02\x14\0"), shared, Buffer.alloc(10));
    directory.push(fields([4, offset]), name);
    offset += bodies.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  const end = fields([4, 0], [2, bodies.length], [2, bodies.length], [4, listing.length]);
  return Buffer.concat([
    ...[...bodies, listing],
    ...[Buffer.from("PK\x05\x06"), end, fields([4, offset], [2, 0])],
  ]);
}
