// Pages of the format html.
import { gunzipSync } from "node:zlib";
import { call, writeTrace } from "./traces.js";

/** The data inside a page. */
export function pageData(page) {
  const [, base64] = /<script id="data"[^>]*>([^<]*)<\/script>/.exec(page);
  return JSON.parse(gunzipSync(Buffer.from(base64, "base64")));
}

/** On main, Wide.run calls `count` methods, of which PartN.load takes N + 1 µs. */
export function wideTrace(count, options) {
  const parts = Array.from({ length: count }, (_, i) => call(`com.example.Part${i}.load`, i + 1));
  const steps = [call("com.example.Wide.run", parts)];
  return writeTrace({ threads: [{ name: "main", steps }], ...options });
}
