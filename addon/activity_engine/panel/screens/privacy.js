// What is stored and what has left the home; pausing, exporting and forgetting.

import { address, get, send, watch } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h, show } from "../lib/dom.js";
import { count, duration, fullDate, iso, number, secondsOf, size } from "../lib/format.js";
import { clock, home, onHome, roomName } from "../lib/home.js";
import { button, card, choice, field, loading, row, small, titleBar, toast, toggle } from "../lib/widgets.js";
import { timeField } from "../parts/naming.js";

const LISTED = 20;
const ELSEWHERE =
  "Home Assistant keeps its own history of your sensors and of the activity entities, for 10 days unless you changed that. " +
  "Its backups hold that history, and this engine's data as it was then. Forgetting here reaches neither: use the action " +
  "recorder.purge_entities, and delete older backups.";

export function privacy(signal) {
  const [switches, stored, sent, forgotten, session] = [
    h("div.rows"),
    loading(),
    loading(),
    h("div.rows"),
    h("div.buttons"),
  ];
  onHome(signal, () =>
    show(switches, [...new Set(["", ...home.rooms.map(({ id }) => id), ...home.paused])].map(pauseRow)),
  );
  watch(
    signal,
    30,
    () => Promise.all([get("panel/storage"), get("camera")]),
    ([storage, camera]) => {
      show(stored, inventory(storage, camera));
      show(forgotten, storage.forgotten.slice(0, LISTED).map(forgottenRow));
    },
  );
  watch(
    signal,
    30,
    () => get("calls"),
    (calls) => show(sent, ledger(calls)),
  );
  watch(
    signal,
    3600,
    () => get("session"),
    ({ ingress }) => show(session, !ingress && button("Log out", logOut)),
  );
  const download = h("a.button", { href: address("episodes.csv"), download: "episodes.csv" }, "Export episodes");
  const forgetting = h(
    "div.buttons",
    button("A span of time…", forgetSpan, { kind: "danger" }),
    home.rooms.length > 0 && button("A room…", forgetRoom, { kind: "danger" }),
    button("Everything…", forgetAll, { kind: "danger" }),
  );
  return [
    h(
      "div.cards.wide",
      card("Pause", small("A paused room is not sensed, stored or watched for alerts. Caregivers are told."), switches),
      card(titleBar("What is stored", download), stored),
      card(
        "Forget",
        small("What you forget is wiped from the disk, and no import brings it back."),
        forgetting,
        forgotten,
        small(ELSEWHERE),
      ),
      card("What has left the home", sent),
    ),
    session,
  ];
}

async function logOut() {
  await send("session", {}, "DELETE");
  location.reload();
}

function pauseRow(room) {
  const name = room ? roomName(room) : "Everything";
  const detail = room && home.paused.includes("") ? "Paused with everything" : null;
  return row(
    name,
    detail,
    toggle(`Pause ${name}`, home.paused.includes(room), (paused) => send("pause", { room, paused })),
  );
}

function inventory({ inventory: kept, database_bytes, cap_bytes }, camera) {
  const facts = [
    ["Oldest history", kept.oldest ? fullDate(kept.oldest) : "None"],
    ["Entities with history", number(kept.entities)],
    ["Summaries from other sensors", duration(60 * kept.signal_minutes)],
    ["Answers", number(kept.answers)],
    ["Episodes", number(kept.episodes)],
    ["Blurred clips", number(camera.clips)],
    ["Database", `${size(database_bytes)} of ${size(cap_bytes)}`],
  ];
  return [
    h(
      "dl",
      facts.map(([name, value]) => [h("dt", name), h("dd", value)]),
    ),
    small(
      "No sound is ever stored. ",
      camera.until ? `The camera is teaching until ${fullDate(secondsOf(camera.until))}.` : "No camera is in use.",
    ),
  ];
}

function ledger(calls) {
  const entry = ({ time, url, model, purpose, images, problem }) =>
    row(
      `${images ? `${count(images, "blurred picture")} and text` : "Text"} to ${model}`,
      [fullDate(secondsOf(time)), url, purpose, problem].filter(Boolean).join(" · "),
    );
  return [
    calls.length
      ? h("div.rows.scrolling", { tabindex: 0 }, calls.map(entry))
      : h("p", "Nothing has been sent to any model."),
    small("There is no telemetry. Notifications go wherever Home Assistant delivers them."),
  ];
}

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
  const loss = "Its history, episodes, answers and clips go, and so do its zones and activities with their entities.";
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
