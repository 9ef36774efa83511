// A synthetic trace of a shrunk app, and its mapping.
import { call, writeTrace } from "./traces.js";

export const MAPPING = `# compiler: R8
com.example.shop.Cart -> a.a:
    1:4:void add(int):10:13 -> a
    1:3:long com.example.shop.Item.price():7:9 -> b
    1:3:long total():31 -> b
kotlinx.coroutines.Job -> a.c:
    void start() -> a
`;

export function shrunkTrace(options = {}) {
  const steps = [call("a.a.a(I)V", 5000, call("a.a.b()J", 3000), call("a.c.a()V", 1000))];
  return writeTrace({ threads: [{ name: "main", steps }], ...options });
}

/** Where an AAB keeps it. */
export const BUNDLED_MAPPING = "BUNDLE-METADATA/com.android.tools.build.obfuscation/proguard.map";
