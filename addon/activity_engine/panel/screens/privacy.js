// What is stored and what has left the home; pausing, exporting and forgetting.

import { address, get, send, watch } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { count, duration, fullDate, number, secondsOf, size } from "../lib/format.js";
import { home, onHome, roomName } from "../lib/home.js";
import { button, card, loading, row, small, titleBar, toggle } from "../lib/widgets.js";
import { forgetting } from "../parts/forgetting.js";

export function privacy(signal) {
  const page = loading();
  let latest;

  function render() {
    if (!latest) return;
    const [storage, camera, calls, { ingress }] = latest;
    const rooms = new Set(["", ...home.rooms.map(({ id }) => id), ...home.paused]);
    const download = h("a.button", { href: address("episodes.csv"), download: "episodes.csv" }, "Export episodes");
    const cards = [
      card(
        "Pause",
        small(
          "Nothing is stored or learned in a paused room. Only alerts about appliances go on. Caregivers are told.",
        ),
        h("div.rows", [...rooms].map(pauseRow)),
      ),
      card(titleBar("What is stored", download), inventory(storage, camera)),
      forgetting(storage.forgotten),
      card("What has left the home", ledger(calls)),
      soundAndCamera(camera),
    ];
    show(page, h("div.cards.wide", cards), !ingress && h("div.buttons", button("Log out", logOut)));
  }

  const load = () => Promise.all(["panel/storage", "camera", "calls", "session"].map((path) => get(path)));
  watch(signal, 30, load, (replies) => {
    latest = replies;
    render();
  });
  onHome(signal, render);
  return [page];
}

function soundAndCamera({ cameras, until, days, problem }) {
  const teaching = until
    ? `Until ${fullDate(secondsOf(until))}`
    : `Off. Once on, it ends by itself after ${count(days, "day")}.`;
  const rows = [
    home.listening !== null &&
      row(
        "Listen",
        "Only the kinds of sound are kept, never the sound.",
        toggle("Listen", home.listening, (listening) => send("settings", { listening }, "PATCH")),
      ),
    Object.keys(cameras).length > 0 &&
      row(
        "Teach by camera",
        problem ?? teaching,
        toggle("Teach by camera", until !== null, (on) => send("camera", { teaching: on }, "PATCH")),
      ),
  ].filter(Boolean);
  return rows.length > 0 && card("Sound and camera", h("div.rows", rows));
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
  return h(
    "dl",
    facts.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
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
