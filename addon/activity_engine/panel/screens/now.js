// What is going on in each room, and why the engine thinks so.

import { get, watch } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { count, time } from "../lib/format.js";
import { home, onHome } from "../lib/home.js";
import { card, link, noRooms, notice, small } from "../lib/widgets.js";
import { alerts, health } from "../parts/care.js";
import { dot } from "../parts/colours.js";
import { busiest, strip } from "../parts/matrix.js";
import { timeline } from "../parts/timeline.js";

const MOST_EVIDENCE = 5;
const STATUS = {
  idle: "Nothing going on",
  unfamiliar: "Something unfamiliar",
  empty: "Nobody here",
  offline: "Sensors offline",
};

export function now(signal) {
  const [advice, rooms] = [h("div.region"), h("div.cards")];
  const past = h("div.region", timeline(signal), health(signal));
  let evidence = new Map();

  function render() {
    show(advice, home.rooms.length ? invitation() : noRooms());
    show(
      rooms,
      home.rooms.map((room) => roomCard(room, evidence.get(room.id) ?? [])),
    );
    past.hidden = !home.rooms.length;
  }

  watch(
    signal,
    3,
    () => get("panel/evidence"),
    (latest) => {
      evidence = new Map(Object.entries(latest));
      render();
    },
  );
  onHome(signal, render);
  return [alerts(signal), advice, rooms, past];
}

function invitation() {
  if (home.rooms.some((room) => room.taught)) return null;
  if (home.rooms.every((room) => room.preparing)) return notice("info", "Reading the home's history…");
  if (!home.questions.length)
    return notice("info", "Go about your day. Questions appear once the sensors have seen someone do something.");
  return notice(
    "info",
    "Nothing has a name yet. ",
    link("#questions", `Answer ${count(home.questions.length, "question")}`),
    " to teach your home.",
  );
}

function headline(room) {
  if (room.paused) return "Paused";
  if (room.preparing) return "Getting ready";
  if (room.status === "unfamiliar" && !room.taught) return "Someone is here";
  return room.doing.join(" and ") || (STATUS[room.status] ?? "Something hidden");
}

function roomCard(room, evidence) {
  const recent = (levels) => levels.reduce((sum, level) => sum / 2 + level, 0);
  const showing = evidence.filter((row) => row.levels.some(Boolean));
  const cells = ({ title, state, levels }) => [h("div.label", { title }, title), strip(levels), h("div.label", state)];
  return card(
    room.name,
    h(
      "div",
      h("p.headline", room.doing.map(dot), headline(room)),
      !room.paused && small(room.zone && `${room.zone} · `, `since ${time(room.since)}`),
    ),
    room.status !== "offline" &&
      small(showing.length ? "What the sensors have just shown:" : "No sensor has just shown anything."),
    showing.length > 0 &&
      h(
        "div.evidence",
        { role: "group", "aria-label": "Evidence" },
        busiest(showing, MOST_EVIDENCE, recent).map(cells),
      ),
  );
}
