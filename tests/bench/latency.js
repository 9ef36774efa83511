// A relay on loopback that makes a server seem far away.
import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** Passes on what `from` sends, in order, `delayMs` late and not before `start` has resolved. */
function forward(from, to, delayMs, start) {
  let previous = start;
  const later = (action) => {
    const arrival = start.then(() => sleep(delayMs));
    previous = Promise.all([previous, arrival]).then(action);
  };
  from.on("data", (bytes) => later(() => to.write(bytes)));
  from.on("close", () => later(() => to.end())).on("error", () => {});
}

/**
 * Resolves to `url` as seen through the relay, and to `close`. A new connection costs a round trip
 * of its own, as TCP's handshake does. Bandwidth is not limited.
 */
export async function withRoundTrip(url, roundTripMs) {
  const { hostname: host, port } = new URL(url);
  const relay = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ host, port, noDelay: true });
    const handshake = sleep(roundTripMs);
    forward(near, far, roundTripMs / 2, handshake);
    forward(far, near, roundTripMs / 2, handshake);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return { url: url.replace(`:${port}`, `:${relay.address().port}`), close: () => relay.close() };
}
