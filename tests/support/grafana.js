// The code with which Grafana's flame graph panel reads its rows.
import Module, { createRequire } from "node:module";

// It takes only names of types, and the formatting of values, from the rest of Grafana, which is not
// installed. See GRAFANA_PANEL in tests.mk.
const GRAFANA_DATA = {
  FieldType: { string: "string", number: "number", enum: "enum" },
  createTheme: () => ({}),
  getDisplayProcessor: () => (value) => ({ text: String(value), numeric: value }),
};

function requireFromPanel(path) {
  const plainRequire = Module.prototype.require;
  Module.prototype.require = function (name) {
    return name === "@grafana/data" ? GRAFANA_DATA : plainRequire.call(this, name);
  };
  try {
    return createRequire(import.meta.url)(`../node_modules/grafana-panel/${path}`);
  } finally {
    Module.prototype.require = plainRequire;
  }
}

const { checkFields, FlameGraphDataContainer } = requireFromPanel(
  "dist/cjs/FlameGraph/dataTransform.cjs",
);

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
