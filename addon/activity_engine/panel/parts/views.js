// Draws what a sensor sees.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";

const UNITS = { thermal: " °C", depth: " m", doppler: "" };
// Pairs of COCO joints.
const BONES = [
  [5, 6],
  [5, 7],
  [7, 9],
  [6, 8],
  [8, 10],
  [5, 11],
  [6, 12],
  [11, 12],
  [11, 13],
  [13, 15],
  [12, 14],
  [14, 16],
];

const drawing = (viewBox, label, ...shapes) => h("svg.view", { viewBox, role: "img", "aria-label": label }, shapes);
const dots = (points) => points.map(([x, y]) => `M${x} ${-y}h0`).join("");
const whole = (points) => points.filter((point) => !point.includes(null));

/** Gives a drawing and its caption. */
export function view({ kind, values }, modality) {
  if (kind === "points") return fromAbove(whole(values));
  if (kind === "grid") return grid(values, modality);
  return kind === "joints" ? skeleton(values) : axes(values);
}

/** Points are metres to the sensor's side, and ahead of it. `faint` ones give context. */
export function fromAbove(points, faint = []) {
  // In whole metres, and without the farthest strays, so that the picture holds still.
  function extent(least, measure) {
    const sorted = [...points, ...faint].map(measure).sort((a, b) => a - b);
    return Math.max(least, Math.ceil(sorted[Math.floor(0.95 * sorted.length)] ?? 0));
  }
  const [side, ahead, behind] = [extent(2.5, ([x]) => Math.abs(x)), extent(4, ([, y]) => y), extent(1, ([, y]) => -y)];
  const reach = Math.ceil(Math.hypot(side, Math.max(ahead, behind)));
  const rings = Array.from({ length: Math.min(reach, 20) }, (_, ring) => h("circle.ring", { r: ring + 1 }));
  const sensor = h("path.sensor", { d: "M0 -1L.8 .6H-.8z", transform: `scale(${reach / 30})` });
  const marks = [h("path.points.faint", { d: dots(faint) }), h("path.points", { d: dots(points) })];
  const picture = drawing(
    `${-side} ${-ahead} ${2 * side} ${ahead + behind}`,
    "The room from above",
    rings,
    sensor,
    marks,
  );
  return [picture, "From above, with rings 1 m apart"];
}

function grid(rows, modality) {
  const known = rows.flat().filter((value) => value !== null);
  if (!known.length) return [drawing("0 0 1 1", "An empty grid"), "It sees nothing"];
  const [low, high] = [Math.min(...known), Math.max(...known)];
  // A range of at least 2 keeps the noise of an empty room from filling the picture.
  const share = (value) => (modality === "depth" ? high - value : value - low) / Math.max(high - low, 2);
  const fill = (value) => `oklch(${0.25 + 0.68 * share(value)} 0.14 ${(290 + 170 * share(value)) % 360})`;
  const cell = (value, x, y) => value !== null && h("rect", { x, y, width: 1, height: 1, fill: fill(value) });
  const viewBox = `0 0 ${rows[0].length} ${rows.length}`;
  const picture = h(
    "svg.view",
    { viewBox, preserveAspectRatio: "none", role: "img", "aria-label": `The ${modality} grid` },
    rows.map((cells, y) => cells.map((value, x) => cell(value, x, y))),
  );
  const range = `${number(low, 1)} to ${number(high, 1)}${UNITS[modality]}`;
  return [picture, modality === "doppler" ? "Speed across, distance down" : range];
}

function skeleton(joints) {
  const seen = (joint) => joints[joint][2] > 0.3 && !joints[joint].includes(null);
  const line = ([from, to]) => `M${joints[from].slice(0, 2)}L${joints[to].slice(0, 2)}`;
  const bones = BONES.filter((bone) => bone.every(seen));
  const head = seen(0) && h("circle.bones", { cx: joints[0][0], cy: joints[0][1], r: 0.03 });
  return [
    drawing("0 0 1 1", "A stick figure", h("path.bones", { d: bones.map(line).join("") }), head),
    bones.length ? "Joints only" : "Nobody in view",
  ];
}

function axes(values) {
  const bars = values.map((value, axis) => `M0 ${8 * (axis - 1)}h${value ?? 0}`).join("");
  return [
    drawing("-16 -16 32 32", "Acceleration", h("path.ring", { d: "M0 -14v28" }), h("path.points", { d: bars })),
    "Acceleration on three axes",
  ];
}
