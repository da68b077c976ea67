// One question at a time. A digit picks an answer, and any letter begins a name.

import { get, send, watch } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { count, iso, when } from "../lib/format.js";
import { findRoom, home, onHome, roomName } from "../lib/home.js";
import { busy, button, card, empty, link, loading, noRooms, small, spinner } from "../lib/widgets.js";
import { approvals, film, waitingClips } from "../parts/clips.js";
import { matrix } from "../parts/matrix.js";
import { NOTHING, answer, nameFields } from "../parts/naming.js";
import { axis } from "../parts/period.js";
import { fromAbove } from "../parts/views.js";

const MOST_NAMES = 6;
const NON_ANSWERS = [[7, "Nothing", NOTHING], [8, "Not a person", NOTHING], [9, "Can't tell", ""]];

// The engine's list lags behind while it learns, so what was answered on this page is left out of it.
const done = [];

const overlap = (a, b) => a.room === b.room && a.start < b.end && b.start < a.end;

export function questions(signal) {
  const [stage, footer, waiting] = [h("div.region"), h("div.row"), h("div.region")];
  const answered = [];
  const undone = [];
  let clips = [];
  let current;

  function advance() {
    const open = [...undone, ...clips, ...home.questions].filter(
      (question) => findRoom(question.room) && !done.some((one) => overlap(one, question)),
    );
    const last = answered.at(-1);
    const tally = last ? `${count(answered.length, "answer")} given. The last: ${last.activity || "can't tell"}.` : "";
    show(footer, h("div.grow", small(tally)), last && button("Undo", undo));
    if (current) return;
    if (!(current = open[0])) return show(stage, noQuestions(answered.length));
    stage.replaceChildren(questionCard(current, give));
    stage.firstChild.focus({ preventScroll: true });
  }

  const give = (activity, zone) =>
    busy(stage, async () => {
      const [question, known] = [current, await nodesOf(current.room)];
      await answer(question, activity, zone);
      const added = (await nodesOf(question.room)).filter((node) => node.origin === "person" && !known.some(({ id }) => id === node.id));
      const room = findRoom(question.room);
      if (added.length && !room.activities.includes(activity)) room.activities.push(activity);
      answered.push({ question, activity, added });
      done.push(question);
      current = null;
      advance();
    });

  /** A name that came with the answer goes with it, so that a slip leaves no entity behind. */
  const undo = () =>
    busy(stage, async () => {
      const { question, added } = answered.at(-1);
      await send("answers/withdraw", { room: question.room, start: iso(question.start), end: iso(question.end) });
      answered.pop();
      done.pop();
      for (const { id } of added) await send("delete", { id });
      undone.unshift({ ...question, frames: 0 });
      current = null;
      advance();
    });

  function onKey(event) {
    if (event.target.matches("input") || event.altKey) return;
    if (event.ctrlKey || event.metaKey) return void (event.key === "z" && answered.length && undo());
    if (/^\d$/.test(event.key) && !event.repeat) stage.querySelector(`[aria-keyshortcuts="${event.key}"]`)?.click();
    else if (/^\p{L}$/u.test(event.key)) stage.querySelector("input")?.focus();
  }

  addEventListener("keydown", onKey, { signal });
  onHome(signal, advance);
  watch(signal, 5, waitingClips, (latest) => {
    clips = latest.clips;
    show(waiting, approvals(latest));
    advance();
  });
  return [h("div.narrow", stage, footer, waiting)];
}

async function nodesOf(id) {
  const room = (await get("tree")).rooms.find((one) => one.id === id);
  return [...room.zones, ...room.activities];
}

function noQuestions(answers) {
  if (!home.rooms.length) return noRooms();
  if (home.learning) return card(null, h("div.empty", spinner("Looking for moments worth asking about")));
  if (answers) return card(null, empty("That is all for now", "See ", link("#activities", "what your home has learned"), "."));
  return card(null, empty("No questions just now", "They appear once the sensors have seen something that your answers do not explain."));
}

function questionCard(question, give) {
  const room = findRoom(question.room);
  const names = [...new Set([...(question.suggestions ?? []), ...room.activities])].filter((name) => name !== NOTHING).slice(0, MOST_NAMES);
  const option = (key, text, activity) =>
    h("button.chip", { type: "button", "aria-keyshortcuts": key, onclick: () => give(activity, key > MOST_NAMES ? "" : form.zone.value) }, h("kbd", { "aria-hidden": "true" }, String(key)), text);

  function onsubmit(event) {
    event.preventDefault();
    give(form.activity.value.trim(), form.zone.value);
  }

  const form = h("form.naming", { onsubmit }, nameFields([room]), h("button.primary", "Save"));
  return h(
    "section.card.question",
    { tabindex: -1, "aria-label": "Question" },
    h("div", h("h2", "What was going on?"), h("p", question.summary ?? `${roomName(question.room)}, ${when(question)}`)),
    question.frames ? film(question) : picture(question),
    names.length > 0 && h("div.buttons", names.map((name, index) => option(index + 1, name, name))),
    form,
    h("div.buttons", NON_ANSWERS.map((one) => option(...one))),
  );
}

/** What the sensors did, with as much again before and after. */
function picture({ room, start, end }) {
  const margin = Math.min(Math.max(end - start, 30), 3 * 3600);
  const [period, region] = [{ start: start - margin, end: Math.min(end + margin, start + 86_400) }, loading()];
  const draw = ({ rows, path }) => {
    const places = (some) => some.map(([, ...place]) => place);
    const [plan] = fromAbove(places(path.filter(([t]) => t >= start && t <= end)), places(path));
    const chart = h("div.chart", matrix(rows, [{ start, end, colour: "var(--text)" }], period), axis(period));
    show(region, chart, path.length > 0 && h("figure", plan, h("figcaption.small", "Where, from above")));
  };
  region.className = "picture";
  get("panel/matrix", { room, ...period }).then(draw, (error) => show(region, small(error.message)));
  return region;
}
