// A question's card: what there is to see of the moment, and the ways to answer.

import { get } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { findRoom, roomName } from "../lib/home.js";
import { small, spinner } from "../lib/widgets.js";
import { film } from "./clips.js";
import { busiest, matrix } from "./matrix.js";
import { NOTHING, nameFields } from "./naming.js";
import { axis } from "./period.js";
import { fromAbove } from "./views.js";

const MOST_NAMES = 6;
const MOST_ROWS = 6;
const NON_ANSWERS = [
  [7, "Nothing", NOTHING],
  [8, "Not a person", NOTHING],
  [9, "Can't tell", ""],
];

/** `give` is called with the activity and the zone. */
export function questionCard(question, give) {
  const room = findRoom(question.room);
  const names = [...new Set([...(question.suggestions ?? []), ...room.activities])]
    .filter((name) => name !== NOTHING)
    .slice(0, MOST_NAMES);
  const option = (key, text, activity) =>
    h(
      "button.chip",
      {
        type: "button",
        "aria-keyshortcuts": key,
        onclick: () => give(activity, key > MOST_NAMES ? "" : form.zone.value),
      },
      h("kbd", { "aria-hidden": "true" }, String(key)),
      text,
    );

  function onsubmit(event) {
    event.preventDefault();
    give(form.activity.value.trim(), form.zone.value);
  }

  const form = h("form.naming", { onsubmit }, nameFields([room]), h("button.primary", "Save"));
  return h(
    "section.card.question",
    { tabindex: -1, "aria-label": "Question" },
    h(
      "div",
      h("h2", "What was going on?"),
      h("p", question.summary ?? `${roomName(question.room)}, ${when(question)}`),
    ),
    question.frames ? film(question) : picture(question),
    names.length > 0 &&
      h(
        "div.buttons",
        names.map((name, index) => option(index + 1, name, name)),
      ),
    h(
      "div.buttons",
      NON_ANSWERS.map((one) => option(...one)),
    ),
    form,
  );
}

/** What the sensors did, with as much again before and after. */
function picture({ room, start, end }) {
  const margin = Math.min(Math.max(end - start, 30), 3 * 3600);
  const period = { start: start - margin, end: Math.min(end + margin, start + 86_400) };
  const region = h("div.picture", spinner("Loading"));
  const total = (levels) => levels.reduce((sum, level) => sum + level, 0);
  const draw = ({ rows, path }) => {
    const places = (some) => some.map(([, ...place]) => place);
    const [plan] = fromAbove(places(path.filter(([t]) => t >= start && t <= end)), places(path));
    const chart = h(
      "div.chart",
      matrix(busiest(rows, MOST_ROWS, total), [{ start, end, colour: "var(--text)" }], period),
      axis(period),
    );
    show(region, chart, path.length > 0 && h("figure", plan, h("figcaption.small", "Where, from above")));
  };
  get("panel/matrix", { room, ...period }).then(draw, (error) => show(region, small(error.message)));
  return region;
}
