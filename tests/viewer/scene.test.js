import assert from "node:assert/strict";
import { test } from "node:test";
import { CallTree } from "../../static/logic/call-tree.js";
import { layOutFlame } from "../../static/logic/flame-scene.js";
import { FLAG, boxAt, neighbour, nextMatch } from "../../static/logic/scene.js";
import { depthOf, layOutTimeline } from "../../static/logic/timeline-scene.js";

const span = { leftNs: 0, rightNs: 100 };
const columns = (names, rows) =>
  Object.fromEntries(names.map((name, i) => [name, rows.map((row) => row[i])]));

function frames(names, matching = []) {
  const rows = names.map((name) => [
    name,
    "()V",
    name.startsWith("app") ? "app" : "android",
    Number(matching.includes(name)),
  ]);
  return columns(["name", "signature", "category", "match"], rows);
}

// main > loop > dispatch > { appA > { draw, a block }, appB }. A node's key is its index plus 1.
function flame({ matching, ...folding } = {}) {
  const nodes = columns(
    ["parent", "frame", "key", "flags", "start_ns", "width_ns"],
    [
      [-1, 0, 1, 0, 0, 100],
      [0, 1, 2, FLAG.foldable, 0, 100],
      [1, 2, 3, FLAG.foldable, 0, 90],
      [2, 3, 4, 0, 0, 60],
      [3, 4, 5, 0, 0, 20],
      [3, -1, 0, 0, 20, 5],
      [2, 5, 7, 0, 60, 20],
    ],
  );
  nodes.depth = [0, 1, 2, 3, 4, 4, 3];
  const reply = {
    total_ns: 100,
    nodes,
    frames: frames(["main", "loop", "dispatch", "appA", "draw", "appB"], matching),
  };
  const tree = new CallTree(reply, "time");
  return {
    tree,
    ...layOutFlame(tree, span, { enabled: true, opened: new Set(), selected: null, ...folding }),
  };
}

const nameOf = (box) =>
  box && (box.frame?.name ?? "block") + (box.folded.length ? `+${box.folded.length}` : "");
const picture = ({ rows }) => rows.map((row) => row.map(nameOf).join(" "));

test("waiting time is a set's own sum or else a difference, however narrow its box is", () => {
  const times = { self_wall_ns: [10], self_cpu_ns: [15], total_wall_ns: [50], total_cpu_ns: [20] };
  const read = (more) => {
    const nodes = { key: [1], width_ns: [25], ...times, ...more };
    const tree = new CallTree({ clock: "waiting", nodes, frames: frames([]) }, "time");
    return [tree.selfNs(0), tree.totalNs(0)];
  };
  assert.deepEqual(read({}), [0, 30]);
  assert.deepEqual(read({ self_waiting_ns: [4], total_waiting_ns: [39] }), [4, 39]);
});

test("a run of framework frames takes one row", () => {
  assert.deepEqual(picture(flame()), ["main+2", "appA appB", "draw block"]);
});

test("a run opens when asked, and when it would hide the selection", () => {
  for (const reason of [
    { enabled: false },
    { opened: new Set([1]) },
    { selected: 3 },
    { separates: () => true },
  ])
    assert.deepEqual(picture(flame(reason)), [
      "main",
      "loop",
      "dispatch",
      "appA appB",
      "draw block",
    ]);
  assert.equal(flame({ opened: new Set([1]) }).rows[0][0].unfolded, 2);
  assert.equal(flame({ selected: 1 }).rows.length, 3);
});

test("a stack includes the folded frames", () => {
  const { stack } = flame().rows[2][0].describe();
  assert.deepEqual(
    stack.map(({ name }) => name),
    ["main", "loop", "dispatch", "appA", "draw"],
  );
});

test("a box holds its start but not its end, and slack reaches a near one", () => {
  const scene = flame();
  assert.deepEqual(
    [0, 59.9, 60, 80].map((ns) => nameOf(boxAt(scene, 1, ns))),
    ["appA", "appA", "appB", null],
  );
  assert.equal(nameOf(boxAt(scene, 1, 81, 2)), "appB");
  assert.equal(boxAt(scene, 9, 0), null);
});

test("arrows lead to the caller, the widest callee and the neighbours, never to a block", () => {
  const scene = flame();
  const from = (box) =>
    ["up", "down", "left", "right"].map((way) => nameOf(neighbour(scene, box, way)));
  assert.deepEqual(from(scene.rows[1][0]), ["main+2", "draw", null, "appB"]);
  assert.deepEqual(from(scene.rows[2][0]), ["appA", null, null, null]);
});

test("matches are visited in order, both ways, wrapping around", () => {
  const boxes = flame({ matching: ["appA", "draw", "appB"] }).rows.flat();
  function visit(step) {
    let box = null;
    return [1, 2, 3, 4].map(() => nameOf((box = nextMatch(boxes, box, step))));
  }
  assert.deepEqual(visit(1), ["appA", "draw", "appB", "appA"]);
  assert.deepEqual(visit(-1), ["appB", "draw", "appA", "appB"]);
});

test("the tree opens down to the app's heaviest frame", () => {
  assert.equal(flame().tree.firstOpenKey(), 4);
});

test("each thread has a lane, and a call's stack stays within its own", () => {
  const reply = {
    frames: frames(["run", "work"]),
    category_names: ["idle", "java"],
    calls: columns(
      ["row", "start_ns", "duration_ns", "frame"],
      [
        [0, 0, 100, 0],
        [1, 50, 80, 1],
      ],
    ),
    blocks: columns(["row", "start_ns", "duration_ns", "category", "match"], [[1, 10, 5, 1, 0]]),
  };
  Object.assign(reply.calls, { key: [1, 2], flags: [0, 0] });
  const depth = depthOf(reply, 0);
  const scene = layOutTimeline([reply, reply], span, {
    bounds: span,
    hasWall: true,
    topRow: 0,
    titles: ["a", "b"],
    depths: [depth, depth],
  });
  assert.deepEqual(picture(scene), ["", "run", "block work", "", "run", "block work"]);
  const { stack, ns, times } = scene.rows[5][1].describe();
  assert.deepEqual(
    stack.map(({ name }) => name),
    ["run", "work"],
  );
  assert.deepEqual([ns, times.total_wall_ns], [50, 80]);
});
