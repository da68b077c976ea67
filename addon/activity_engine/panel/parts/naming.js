// The ways to tell the home what was going on, other than by answering a question.

import { send } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { duration, fieldTime, iso, secondsOf, when } from "../lib/format.js";
import { clock, findRoom, home, roomName } from "../lib/home.js";
import { choice, field, small, toast } from "../lib/widgets.js";

export const NOTHING = "nothing";
const GETTING_THERE = 5;
let lists = 0;

export const answer = ({ room, start, end }, activity, zone = "") =>
  send("answers", [{ room, start: iso(start), end: iso(end), activity, zone }]);

/** Fields named activity and zone, which offer the names that these rooms have. */
export function nameFields(rooms, { activity, zone } = {}) {
  return [
    suggesting(
      "Activity",
      { name: "activity", value: activity, required: true },
      rooms.flatMap((room) => room.activities),
    ),
    suggesting(
      "Where in the room (optional)",
      { name: "zone", value: zone },
      rooms.flatMap((room) => room.zones),
    ),
  ];
}

function suggesting(label, attributes, names) {
  const list = `names-${++lists}`;
  const input = h("input", { ...attributes, list, autocomplete: "off", pattern: ".*\\S.*" });
  return [
    field(label, input),
    h(
      "datalist",
      { id: list },
      [...new Set(names)].map((value) => h("option", { value })),
    ),
  ];
}

export const timeField = (label, name, seconds) =>
  field(label, h("input", { name, type: "datetime-local", step: 1, required: true, value: fieldTime(seconds) }));

export function markSpan({ room, start, end }) {
  ask({
    title: "Name a span of time",
    body: [
      field(
        "Room",
        choice(
          "room",
          home.rooms.map(({ id, name }) => [id, name]),
          room,
        ),
      ),
      h("div.pair", timeField("From", "start", start), timeField("To", "end", end)),
      nameFields(home.rooms),
    ],
    confirm: "Save",
    async submit(form) {
      await answer(
        { room: form.room, start: secondsOf(form.start), end: secondsOf(form.end) },
        form.activity,
        form.zone,
      );
      toast(`Saved as ${form.activity}.`);
    },
  });
}

/** For an episode, or for an earlier answer. */
export function correct(span) {
  async function save(activity, zone) {
    if (span.kind === "episode") await send("panel/correct", { id: span.id, start: span.start, activity, zone });
    else await answer(span, activity, zone);
    toast("Corrected. The room will learn from it.");
  }
  ask({
    title: "What was really going on?",
    body: [small(`${roomName(span.room)}, ${when(span)}`), nameFields([findRoom(span.room)], span)],
    others: [["Nothing was going on", () => save(NOTHING, "")]],
    confirm: "Save",
    submit: (form) => save(form.activity, form.zone),
  });
}

export function addByDoing(room, zone) {
  ask({
    title: `Add an activity in ${roomName(room)}`,
    body: [
      nameFields([findRoom(room)], { zone }),
      small("Press Start, do it as you usually would, and press Done. Three separate times teach it."),
    ],
    others: [["I did it earlier…", () => markSpan({ room, start: clock() - 600, end: clock() })]],
    confirm: "Start",
    submit: (form) => record(room, form),
  });
}

function record(room, { activity, zone }) {
  if (["offline", undefined].includes(findRoom(room)?.status)) throw new Error("No sensor of this room is reporting.");
  const [start, pressed] = [clock() + GETTING_THERE, Date.now()];
  const elapsed = () => (Date.now() - pressed) / 1000 - GETTING_THERE;
  const watch = h("p.stopwatch", { role: "timer" });
  function tick() {
    watch.textContent = elapsed() < 0 ? `Get ready: ${Math.ceil(-elapsed())}` : `Watching: ${duration(elapsed())}`;
  }
  const timer = setInterval(tick, 250);
  tick();
  ask({
    title: activity,
    body: watch,
    confirm: "Done",
    async submit() {
      if (elapsed() < 1) throw new Error("It has not begun yet.");
      await answer({ room, start, end: start + elapsed() }, activity, zone);
      toast(`Saved as ${activity}.`);
    },
  }).addEventListener("close", () => clearInterval(timer));
}
