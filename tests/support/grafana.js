// The code with which Grafana's flame graph panel reads its rows.
import { createRequire } from "node:module";

const require = createRequire(new URL("../node_modules/@grafana/flamegraph/", import.meta.url));

// It takes only names of types, and the formatting of values, from the rest of Grafana. See the
// overrides in package.json.
Object.assign(require("@grafana/data"), {
  FieldType: { string: "string", number: "number", enum: "enum" },
  createTheme: () => ({}),
  getDisplayProcessor: () => (value) => ({ text: String(value), numeric: value }),
});
const { checkFields, FlameGraphDataContainer } = require("./dist/cjs/FlameGraph/dataTransform.cjs");

/** The panel's boxes, a list for each level, with `label`, `self`, `start`, `value` and `children`. */
export function grafanaLevels(rows) {
  const fields = ["level", "value", "self", "label"].map((name) => ({
    name,
    type: typeof rows[0][name],
    config: {},
    values: rows.map((row) => row[name]),
  }));
  const frame = { fields, length: rows.length };
  if (checkFields(frame)) throw new Error(JSON.stringify(checkFields(frame)));
  const data = new FlameGraphDataContainer(frame, { collapsing: false });
  const describe = (box) => ({
    ...box,
    label: data.getLabel(box.itemIndexes[0]),
    self: data.getSelf(box.itemIndexes),
  });
  return data.getLevels().map((level) => level.map(describe));
}
