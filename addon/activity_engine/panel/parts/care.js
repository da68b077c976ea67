// Open alerts, and the health of the sensors.

import { get, send, watch } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { count, dayAndTime, secondsOf, sentence } from "../lib/format.js";
import { findRoom, roomName } from "../lib/home.js";
import { button, card, loading, row, small } from "../lib/widgets.js";

const SNOOZE_MINUTES = 60;
const TROUBLES = {
  unavailable: "Unavailable",
  silent: "Silent for too long",
  stuck: "Stuck",
  battery_low: "Battery low",
};

export function alerts(signal) {
  const region = h("div.region", { role: "log", "aria-label": "Alerts" });
  watch(
    signal,
    3,
    () => get("care"),
    (care) => show(region, care.alerts.filter((one) => one.on).map(alert)),
  );
  return region;
}

function alert({ id, kind, room, urgent, since, reason, acknowledged, longest_snooze }) {
  const title = sentence(kind.replaceAll("_", " ")) + (room ? `: ${roomName(room)}` : "");
  const minutes = Math.min(SNOOZE_MINUTES, longest_snooze);
  const buttons = [
    !acknowledged && button("Seen", () => send("care/acknowledge", { id }), { label: `Seen: ${title}` }),
    minutes > 0 &&
      button(`Snooze ${minutes} min`, () => send("care/snooze", { id, minutes }), { label: `Snooze: ${title}` }),
  ];
  const text = h("div", h("strong", title), h("div", reason.text), small(`Since ${dayAndTime(secondsOf(since))}`));
  return h(`div.notice.${urgent ? "error" : "warning"}`, text, h("div.buttons", buttons));
}

export function health(signal) {
  const region = loading();
  watch(
    signal,
    10,
    () => get("care/sensors"),
    (all) => {
      const sensors = all.filter((sensor) => !findRoom(sensor.room)?.paused);
      const ailing = sensors.filter((sensor) => sensor.status !== "ok");
      const summary = `${sensors.length - ailing.length} of ${count(sensors.length, "sensor")} working.`;
      show(region, small(sensors.length ? summary : "No sensor has reported yet."), h("div.rows", ailing.map(trouble)));
    },
  );
  return card("Sensor health", region);
}

function trouble({ name, room, status, last_heard }) {
  const detail = [room && roomName(room), last_heard && `last heard ${dayAndTime(secondsOf(last_heard))}`];
  return row(name, detail.filter(Boolean).join(" · "), h("span.tag.poor", TROUBLES[status]));
}
