// Sensors against time: the stronger the shade, the more a sensor showed. Hatching means that nothing is stored.

import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { place } from "./period.js";

/** Levels run from 0 to 1, and are null where the sensor was missing. */
export function strip(levels) {
  const colour = (level) =>
    level === null ? "transparent" : `color-mix(in srgb, var(--ink) ${percent(level)}, var(--well))`;
  const stops = levels.map((level, bin) => `${colour(level)} 0 ${((100 * (bin + 1)) / levels.length).toFixed(2)}%`);
  return h("div.strip", { style: { "--levels": `linear-gradient(to right, ${stops})` } });
}

/** The rows whose levels weigh most, in their own order. */
export function busiest(rows, count, weigh) {
  const chosen = rows.toSorted((a, b) => weigh(b.levels) - weigh(a.levels)).slice(0, count);
  return rows.filter((row) => chosen.includes(row));
}

/** Cells for a `.chart`. A box is {start, end, name, colour}, and is drawn around the sensors in use within it. */
export function matrix(rows, boxes, period) {
  return [
    h(
      "div.labels",
      rows.map(({ title }) => h("div.label", { title }, title)),
    ),
    h(
      "div.matrix",
      rows.map((row) => strip(row.levels)),
      boxes.map((one) => box(one, rows, period)),
    ),
  ];
}

function box(span, rows, period) {
  const bin = (t, { length }) => Math.max(((t - period.start) / (period.end - period.start)) * length, 0);
  const used = rows.map(({ levels }) =>
    levels.slice(bin(span.start, levels), Math.ceil(bin(span.end, levels))).some(Boolean),
  );
  const [first, last] = used.includes(true) ? [used.indexOf(true), used.lastIndexOf(true)] : [0, rows.length - 1];
  const style = { ...place(span, period), "--first": first, "--rows": last - first + 1, "--colour": span.colour };
  return h("div.box", { style, title: span.name }, span.name && h("span", span.name));
}
