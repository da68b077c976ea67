// A room's cards: one for each zone, with its activities and how far each can be trusted.

import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, percent } from "../lib/format.js";
import { button, card, empty, link, notice, row, small, titleBar } from "../lib/widgets.js";
import { dot } from "./colours.js";
import { edit, merge } from "./editing.js";
import { addByDoing } from "./naming.js";

const ORIGINS = { vision: "named by a model", sound: "known by its sound" };

/** `figureOf` gives an activity's row of the evaluation, if there is one. */
export function roomSection(room, figureOf, disabled) {
  const add = (zone) =>
    button("Add", () => addByDoing(room.id, zone?.name), {
      label: `Add an activity in ${zone?.name ?? room.name}`,
      disabled,
    });
  const editButton = (node, siblings) =>
    button("Edit", () => edit(node, siblings), { label: `Edit ${node.name}`, disabled });

  function zoneCard(zone) {
    const own = room.activities.filter((activity) => activity.zone === (zone?.id ?? null));
    if (!zone && !own.length && room.zones.length) return null;
    const entry = (activity) => [
      row(
        [dot(activity.name), activity.name],
        details(activity, figureOf(activity)),
        score(activity),
        editButton(activity, room.activities),
      ),
      !disabled && mergeOffer(activity, room.activities),
    ];
    return card(
      titleBar(zone?.name ?? "Anywhere in the room", add(zone), zone && editButton(zone, room.zones)),
      own.length > 0 && h("div.rows", own.map(entry)),
      !own.length &&
        (zone
          ? small("No activity is mostly done here.")
          : empty("No activities yet", link("#questions", "Answer a few questions"), ", or add one by doing it.")),
    );
  }

  const hidden = (node) =>
    row(
      node.name,
      null,
      button("Show", () => send("hide", { id: node.id, hidden: false }), { label: `Show ${node.name}` }),
    );
  return h(
    "section.region",
    h("h2.room", room.name),
    room.unfamiliar &&
      notice(
        "warning",
        `These figures are stale: ${percent(room.unfamiliar)} of what went on here lately was unfamiliar. Has a sensor or the furniture moved? `,
        link("#questions", "New answers"),
        " will bring them up to date.",
      ),
    h(
      "div.cards",
      [...room.zones, null].map(zoneCard),
      room.hidden.length > 0 && card("Hidden", h("div.rows", room.hidden.map(hidden))),
    ),
  );
}

function score({ reliability, answers_needed }) {
  if (reliability === null || answers_needed) return h("span.tag", "Learning");
  const grade = reliability >= 0.9 ? "good" : reliability >= 0.6 ? "fair" : "poor";
  return h(`span.tag.${grade}`, { title: "Reliability on visits that were held out" }, percent(reliability));
}

function details({ answers, answers_needed, reliability, seconds, parts, origin }, figure) {
  const facts = [
    count(answers, "answer") + (answers ? `, ${duration(seconds)}` : ""),
    answers_needed ? `needs ${answers_needed} more` : reliability === null && "too few in the room to test",
    ORIGINS[origin],
    parts.length && `includes ${parts.join(", ")}`,
    figure?.mistaken_for && `taken for ${figure.mistaken_for} ${percent(figure.mistaken)} of the time`,
    figure?.late_seconds != null &&
      (figure.late_seconds < 1 ? "shows at once" : `shows ${duration(figure.late_seconds)} late`),
  ];
  return facts.filter(Boolean).join(" · ");
}

function mergeOffer(activity, siblings) {
  const twin = siblings.find(({ id }) => id === activity.confused_with);
  const offer =
    twin && button("Merge…", () => merge(activity, [twin]), { label: `Merge ${activity.name} into ${twin.name}` });
  return twin && h("div.notice.warning", h("div", `The sensors can hardly tell this from ${twin.name}.`), offer);
}
