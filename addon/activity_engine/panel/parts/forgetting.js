// Forgetting a span of time, a room, or everything.

import { send } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { fullDate, iso, secondsOf } from "../lib/format.js";
import { clock, home, roomName } from "../lib/home.js";
import { button, card, choice, field, row, small, toast } from "../lib/widgets.js";
import { timeField } from "./naming.js";

const LISTED = 20;
const ELSEWHERE =
  "Home Assistant keeps its own history of your sensors and of the activity entities, for 10 days unless you changed that. " +
  "Its backups hold that history, and this engine's data as it was then. Forgetting here reaches neither: use the action " +
  "recorder.purge_entities, and delete older backups.";

/** `forgotten` lists what has been so far, latest first. */
export const forgetting = (forgotten) =>
  card(
    "Forget",
    small("What you forget is wiped from the disk, and no import brings it back."),
    h(
      "div.buttons",
      button("A span of time…", forgetSpan, { kind: "danger" }),
      home.rooms.length > 0 && button("A room…", forgetRoom, { kind: "danger" }),
      button("Everything…", forgetAll, { kind: "danger" }),
    ),
    h("div.rows", forgotten.slice(0, LISTED).map(forgottenRow)),
    small(ELSEWHERE),
  );

const forgottenRow = ([room, start, end]) =>
  row(`Forgotten: ${roomName(room)}`, start ? `${fullDate(start)} to ${fullDate(end)}` : `All before ${fullDate(end)}`);

const roomChoices = () => home.rooms.map(({ id, name }) => [id, name]);

function confirmForgetting(title, fields, loss, order) {
  ask({
    title,
    body: [fields, h("p", `${loss} This cannot be undone, and can take a few minutes.`)],
    confirm: "Forget",
    danger: true,
    async submit(form) {
      await send("forget", { room: "", start: null, end: null, names: true, ...order(form) });
      toast("Forgotten.");
    },
  });
}

function forgetSpan() {
  const fields = [
    field("Where", choice("room", [["", "Everywhere"], ...roomChoices()])),
    h("div.pair", timeField("From", "start", clock() - 3600), timeField("To", "end", clock())),
  ];
  const order = ({ room, start, end }) => ({
    room,
    start: iso(secondsOf(start)),
    end: iso(secondsOf(end)),
    names: false,
  });
  confirmForgetting("Forget a span of time", fields, "Its history, episodes, answers and clips go.", order);
}

function forgetRoom() {
  const loss = "Its history, habits, episodes, answers and clips go, and its zones and activities with their entities.";
  confirmForgetting("Forget a room", field("Room", choice("room", roomChoices())), loss, ({ room }) => ({ room }));
}

function forgetAll() {
  const consent = h(
    "label.row",
    h("input", { type: "checkbox", required: true }),
    "The home will have to be taught again",
  );
  confirmForgetting(
    "Forget everything",
    consent,
    "All history, episodes, answers, clips, zones and activities go. Settings stay.",
    () => ({}),
  );
}
