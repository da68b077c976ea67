// What each sensor adds, what it sees this instant, and what all of them did.

import { get, send, watch } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { home, onHome, roomName } from "../lib/home.js";
import { card, loading, noRooms, row, small, toggle } from "../lib/widgets.js";
import { colourOf, legend } from "../parts/colours.js";
import { IN_USE, evaluationStatus, watchEvaluation } from "../parts/evaluation.js";
import { matrix } from "../parts/matrix.js";
import { HOUR, axis, periodPicker } from "../parts/period.js";
import { view } from "../parts/views.js";

const LEAST_POINTS = 3;
const WITHOUT_VIEW = ["state", "sound"];

export function sensors(signal) {
  if (!home.rooms.length) {
    onHome(signal, () => home.rooms.length && dispatchEvent(new Event("hashchange")));
    return [noRooms()];
  }
  const [status, switches, views] = [h("div.region"), loading(), h("div.views")];
  const live = card(
    "Live views",
    small("For aiming a sensor: walk to each place that matters, and check that you show."),
    views,
  );
  let all = [];
  let figures = [];

  function render() {
    const rooms = [...Map.groupBy(all, (sensor) => sensor.room)];
    const entry = (sensor) =>
      row(
        sensor.title,
        contribution(sensor, figures),
        toggle(`Use ${sensor.title} in ${sensor.room ? roomName(sensor.room) : "any room"}`, sensor.used, (on) =>
          send("sensors", { [sensor.id]: on }, "PATCH"),
        ),
      );
    show(
      switches,
      h(
        "div.cards",
        rooms.map(([room, own]) =>
          card(room ? roomName(room) : "No fixed room", h("div.rows", own.map(entry), tiers(room, figures))),
        ),
      ),
    );
    live.hidden = !all.some(hasView);
  }

  watch(
    signal,
    10,
    () => get("panel/sensors"),
    (latest) => {
      all = latest;
      render();
    },
  );
  watchEvaluation(signal, (evaluation) => {
    figures = evaluation.figures;
    show(
      status,
      evaluationStatus(
        evaluation,
        "Regenerate to see how many points of reliability each sensor adds to each activity.",
      ),
    );
    render();
  });
  watch(
    signal,
    0.4,
    async () => (all.some(hasView) ? get("panel/frames") : {}),
    (frames) =>
      show(
        views,
        all.filter(hasView).map((sensor) => figure(sensor, frames[sensor.id])),
      ),
  );
  live.hidden = true;
  const advice = h("p", "A sensor that is switched off is no longer learned from or stored.");
  return [card("What each sensor adds", advice, status), switches, live, spatialMatrix(signal)];
}

const hasView = (sensor) => sensor.used && !WITHOUT_VIEW.includes(sensor.modality);

function figure(sensor, frame) {
  const [drawing, caption] = frame ? view(frame, sensor.modality) : [h("div.view"), "Not reporting"];
  return h(
    "figure",
    drawing,
    h("figcaption", sensor.title, sensor.room && ` · ${roomName(sensor.room)}`, small(caption)),
  );
}

/** Each activity's reliability with the sensor, less that without it. */
function contribution(sensor, figures) {
  const gains = figures
    .filter((other) => other.sensor === sensor.id)
    .flatMap((other) => {
      const base = figures.find((one) => one.id === other.id && one.sensors === IN_USE);
      const [having, lacking] = other.sensors.startsWith("without") ? [base, other] : [other, base];
      return having.reliability === null
        ? []
        : [[other.activity, Math.round(100 * (having.reliability - lacking.reliability))]];
    });
  const notable = gains.filter(([, points]) => Math.abs(points) >= LEAST_POINTS).sort((a, b) => b[1] - a[1]);
  const tag = ([name, points]) =>
    h(`span.tag.${points > 0 ? "good" : "poor"}`, `${name} ${points > 0 ? "+" : "−"}${Math.abs(points)}`);
  if (!gains.length) return null;
  return notable.length ? h("div.tags", notable.map(tag)) : "The others do as well without it";
}

/** Sensors that stand in for each other show what they are worth only when all of a kind are left out. */
function tiers(room, figures) {
  const rows = figures.filter((one) => one.room === room && one.sensors.endsWith(" tier") && one.reliability !== null);
  const scores = (own) => own.map((one) => `${one.activity} ${percent(one.reliability)}`).join(" · ");
  return [...Map.groupBy(rows, (one) => one.sensors)].map(([tier, own]) => row(`With only the ${tier}`, scores(own)));
}

function spatialMatrix(signal) {
  const chart = loading();
  const [picker, period] = periodPicker(HOUR, () => refresh());

  async function load(shown = period()) {
    const spans = await get("panel/timeline", shown);
    const rooms = await Promise.all(
      home.rooms.map(async (room) => ({ ...room, ...(await get("panel/matrix", { room: room.id, ...shown })) })),
    );
    return [shown, rooms, spans.filter((span) => span.kind === "episode")];
  }

  const refresh = watch(signal, 60, load, ([shown, rooms, episodes]) => {
    const boxes = (room) =>
      episodes
        .filter((one) => one.room === room.id)
        .map((one) => ({ ...one, name: one.activity, colour: colourOf(one.activity) }));
    const cells = rooms
      .filter((room) => room.rows.length)
      .map((room) => [h("h3", room.name), matrix(room.rows, boxes(room), shown)]);
    const key = small(
      "The stronger the shade, the more a sensor showed. Boxes are recognised activities. Hatching means that nothing is stored.",
    );
    show(
      chart,
      cells.length ? [h("div.chart", cells, axis(shown)), legend(episodes), key] : small("No sensor has reported yet."),
    );
  });
  return card("Spatial matrix", picker, chart);
}
