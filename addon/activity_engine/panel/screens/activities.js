// A card for each zone, with its activities and how far each can be trusted.

import { get, send, watch } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { count, duration, percent } from "../lib/format.js";
import { home } from "../lib/home.js";
import { button, card, empty, field, link, loading, noRooms, notice, row, small, titleBar } from "../lib/widgets.js";
import { dot } from "../parts/colours.js";
import { edit, merge } from "../parts/editing.js";
import { IN_USE, evaluationStatus, watchEvaluation } from "../parts/evaluation.js";
import { addByDoing } from "../parts/naming.js";

const ORIGINS = { vision: "named by a model", sound: "known by its sound" };

export function activities(signal) {
  const [list, preview, status] = [loading(), h("div.region"), h("div.region")];
  const slider = h("input", { type: "range", min: 0, max: 1, step: 0.05, value: home.granularity, oninput: slide });
  const controls = h("div.cards", card("Detail", field("Fine to coarse (λ)", slider), preview), card("Mix-ups and delays", status));
  let draft = null;
  let rooms;
  let figures = [];

  function slide() {
    draft = slider.valueAsNumber;
    refresh();
  }

  function drop() {
    draft = null;
    refresh();
  }

  async function apply() {
    await send("settings", { granularity: draft }, "PATCH");
    home.granularity = draft;
    drop();
  }

  function render() {
    if (!rooms) return;
    const granularity = draft ?? home.granularity;
    const previewing = granularity !== home.granularity;
    const total = rooms.flatMap((room) => room.activities).length;
    const figureOf = ({ id }) => figures.find((one) => one.id === id && one.sensors === IN_USE && one.granularity === granularity);
    slider.value = granularity;
    controls.hidden = !total;
    show(
      preview,
      small(`λ ${granularity}: ${total} ${total === 1 ? "activity" : "activities"}. `, !rooms.some((room) => room.has_groups) && "It groups only names from a model, never yours."),
      previewing && h("div.row", h("strong.grow", "Preview"), button("Cancel", drop), button("Apply", apply, { kind: "primary" })),
    );
    show(list, rooms.length ? rooms.map((room) => roomSection(room, figureOf, previewing)) : noRooms());
  }

  const refresh = watch(signal, 2, () => get("panel/activities", { granularity: draft ?? home.granularity }), (latest) => {
    rooms = latest;
    render();
  });
  watchEvaluation(signal, (evaluation) => {
    figures = evaluation.figures;
    show(status, evaluationStatus(evaluation, "Regenerate to see what each activity is mistaken for, and how late it shows."));
    render();
  });
  controls.hidden = true;
  return [controls, list];
}

function roomSection(room, figureOf, disabled) {
  const add = (zone) => button("Add", () => addByDoing(room.id, zone?.name), { label: `Add an activity in ${zone?.name ?? room.name}`, disabled });
  const editButton = (node, siblings) => button("Edit", () => edit(node, siblings), { label: `Edit ${node.name}`, disabled });

  function zoneCard(zone) {
    const own = room.activities.filter((activity) => activity.zone === (zone?.id ?? null));
    if (!zone && !own.length && room.zones.length) return null;
    const entry = (activity) => [
      row([dot(activity.name), activity.name], details(activity, figureOf(activity)), score(activity), editButton(activity, room.activities)),
      !disabled && mergeOffer(activity, room.activities),
    ];
    return card(
      titleBar(zone?.name ?? "Anywhere in the room", add(zone), zone && editButton(zone, room.zones)),
      own.length > 0 && h("div.rows", own.map(entry)),
      !own.length && (zone ? small("No activity is mostly done here.") : empty("No activities yet", link("#questions", "Answer a few questions"), ", or add one by doing it.")),
    );
  }

  const hidden = (node) => row(node.name, null, button("Show", () => send("hide", { id: node.id, hidden: false }), { label: `Show ${node.name}` }));
  return h(
    "section.region",
    h("h2.room", room.name),
    room.unfamiliar && notice("warning", `These figures are stale: ${percent(room.unfamiliar)} of what went on here lately was unfamiliar. Has a sensor or the furniture moved? `, link("#questions", "New answers"), " will bring them up to date."),
    h("div.cards", [...room.zones, null].map(zoneCard), room.hidden.length > 0 && card("Hidden", h("div.rows", room.hidden.map(hidden)))),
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
    figure?.late_seconds != null && (figure.late_seconds < 1 ? "shows at once" : `shows ${duration(figure.late_seconds)} late`),
  ];
  return facts.filter(Boolean).join(" · ");
}

function mergeOffer(activity, siblings) {
  const twin = siblings.find(({ id }) => id === activity.confused_with);
  const offer = twin && button("Merge…", () => merge(activity, [twin]), { label: `Merge ${activity.name} into ${twin.name}` });
  return twin && h("div.notice.warning", h("div", `The sensors can hardly tell this from ${twin.name}.`), offer);
}
