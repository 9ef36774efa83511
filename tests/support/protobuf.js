// Writes protobuf messages for tests.

export function varint(value) {
  const bytes = [];
  for (let rest = BigInt.asUintN(64, BigInt(value)); ; rest >>= 7n) {
    bytes.push(Number(rest & 0x7fn) | (rest > 0x7fn ? 0x80 : 0));
    if (rest <= 0x7fn) return Buffer.from(bytes);
  }
}

/** Keys are field numbers. An array repeats its field, and an object is a message. */
export function message(fields) {
  function field(number, value) {
    if (value === undefined) return [];
    if (typeof value === "number") return [varint(number << 3), varint(value)];
    const isBytes = typeof value === "string" || Buffer.isBuffer(value);
    const bytes = isBytes ? Buffer.from(value) : message(value);
    return [varint((number << 3) | 2), varint(bytes.length), bytes];
  }
  return Buffer.concat(
    Object.entries(fields).flatMap(([number, values]) =>
      [values].flat().flatMap((value) => field(Number(number), value)),
    ),
  );
}

export const packed = (numbers) => Buffer.concat(numbers.map(varint));
