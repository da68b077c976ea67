// One question at a time. A digit picks an answer, and any letter begins a name.

import { get, send, watch } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { count, iso } from "../lib/format.js";
import { findRoom, home, onHome } from "../lib/home.js";
import { busy, button, card, empty, link, noRooms, small, spinner } from "../lib/widgets.js";
import { approvals, waitingClips } from "../parts/clips.js";
import { answer } from "../parts/naming.js";
import { questionCard } from "../parts/question.js";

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
      const added = (await nodesOf(question.room)).filter(
        (node) => node.origin === "person" && !known.some(({ id }) => id === node.id),
      );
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
      const room = findRoom(question.room);
      room.activities = room.activities.filter((one) => !added.some(({ name }) => name === one));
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
    if (current?.frames && !clips.some(({ id }) => id === current.id)) current = null;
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
  if (answers)
    return card(null, empty("That is all for now", "See ", link("#activities", "what your home has learned"), "."));
  return card(
    null,
    empty(
      "No questions just now",
      "They appear once the sensors have seen something that your answers do not explain.",
    ),
  );
}
