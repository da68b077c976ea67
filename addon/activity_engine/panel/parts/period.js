// Choosing a span of time, and placing things along it.

import { h } from "../lib/dom.js";
import { fieldTime, percent, secondsOf, time } from "../lib/format.js";
import { clock } from "../lib/home.js";
import { button, choice } from "../lib/widgets.js";

export const HOUR = 3600;
export const DAY = 24 * HOUR;
const LENGTHS = [
  [HOUR / 4, "15 min"],
  [HOUR, "1 hour"],
  [6 * HOUR, "6 hours"],
  [DAY, "Day"],
];

/** Gives the controls, and a function that tells what they say. Until it is moved, it keeps up with the clock. */
export function periodPicker(length, onchange) {
  let pinned = null;
  const day = h("input", { type: "date", "aria-label": "Day", required: true, onchange: pickDay });
  const lengths = choice("length", LENGTHS, length);
  lengths.ariaLabel = "Length";
  lengths.onchange = () => {
    length = Number(lengths.value);
    onchange();
  };

  function period() {
    const moment = pinned ?? clock();
    const date = fieldTime(moment).slice(0, 10);
    if (day !== document.activeElement) day.value = date;
    if (length === DAY) return { start: secondsOf(`${date}T00:00`), end: secondsOf(`${date}T24:00`) };
    const end = Math.ceil(moment / (length / 12)) * (length / 12);
    return { start: end - length, end };
  }

  function moveTo(moment) {
    pinned = moment < clock() - length / 12 ? moment : null;
    onchange();
  }

  function pickDay() {
    const moment = secondsOf(`${day.value}T${fieldTime(pinned ?? clock()).slice(11)}`);
    if (moment > 2 * DAY) moveTo(moment);
  }

  const step = (text, label, sign) =>
    button(text, () => moveTo((pinned ?? clock()) + sign * length), { label, kind: "step" });
  return [h("div.buttons.period", step("‹", "Earlier", -1), day, step("›", "Later", 1), lengths), period];
}

/** The style that puts a span where it belongs. */
export function place(span, { start, end }) {
  const [left, right] = [span.start, span.end].map((t) => Math.min(Math.max((t - start) / (end - start), 0), 1));
  return { left: `${(100 * left).toFixed(2)}%`, width: `${(100 * (right - left)).toFixed(2)}%` };
}

export function axis({ start, end }) {
  const marks = end - start < 240 ? [0, 1] : [0, 0.25, 0.5, 0.75, 1];
  const label = (t) => (end - start < 240 ? new Date(t * 1000).toLocaleTimeString() : time(t));
  return h(
    "div.axis",
    marks.map((share) => h("span", { style: { left: percent(share) } }, label(start + share * (end - start)))),
  );
}
