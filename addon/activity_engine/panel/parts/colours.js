// An activity's name has one colour throughout the home.

import { h } from "../lib/dom.js";
import { home } from "../lib/home.js";
import { NOTHING } from "./naming.js";

const COLOURS = 10;

export function colourOf(activity) {
  const index = [...new Set(home.rooms.flatMap((room) => room.activities))].indexOf(activity);
  return index < 0 ? "var(--muted)" : `var(--colour-${index % COLOURS})`;
}

export const dot = (activity) => h("i.dot", { style: { "--colour": colourOf(activity) } });

/** For the activities of these spans. */
export function legend(spans) {
  const names = [...new Set(spans.map((span) => span.activity).filter(Boolean))];
  const unfamiliar = spans.some((span) => span.kind === "unfamiliar") && h("span", h("i.dot.unfamiliar"), "Unfamiliar");
  return h(
    "div.legend",
    names.map((name) => h("span", dot(name), name === NOTHING ? "Nothing" : name)),
    unfamiliar,
  );
}
