// What each room showed over a day. Bars can be clicked and lanes dragged over; the list does the same by keyboard.

import { get, watch } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { day, duration, time } from "../lib/format.js";
import { clock, home, roomName } from "../lib/home.js";
import { button, card, loading, row, small, titleBar } from "../lib/widgets.js";
import { colourOf, legend } from "./colours.js";
import { correct, markSpan } from "./naming.js";
import { DAY, axis, periodPicker, place } from "./period.js";

const HELP = "Thin bars are answers. Select a bar to correct it, or drag along a room to name that time.";
const LISTED = 50;
const LEAST_DRAG = 6;

const nameOf = (span) => (span.kind === "unfamiliar" ? "Something unfamiliar" : span.activity);
const open = (span) => (span.kind === "unfamiliar" ? markSpan(span) : correct(span));

export function timeline(signal) {
  const [chart, list] = [loading(), h("div.rows")];
  const [picker, period] = periodPicker(DAY, () => refresh());
  const load = async (shown = period()) => [shown, await get("panel/timeline", shown)];
  const refresh = watch(signal, 10, load, ([shown, spans]) => {
    const lanes = home.rooms.map((room) =>
      lane(
        room,
        spans.filter((span) => span.room === room.id),
        shown,
      ),
    );
    show(
      chart,
      h("div.chart", { role: "group", "aria-label": day(shown.start) }, lanes, axis(shown)),
      spans.length ? [legend(spans), small(HELP)] : small("Nothing was recognised in this time."),
    );
    show(
      list,
      spans
        .toSorted((a, b) => b.start - a.start)
        .slice(0, LISTED)
        .map(entry),
    );
  });
  const mark = button("Name a span", () => markSpan({ start: clock() - 600, end: clock() }));
  const details = h("details", h("summary", `The last ${LISTED} as a list`), list);
  return card(titleBar("Timeline", mark), picker, chart, details);
}

function lane(room, spans, period) {
  const ends = [];
  const bars = spans
    .toSorted((a, b) => a.start - b.start)
    .map((span) => {
      // Activities that go on at once each get a level. Answers have their own, underneath.
      let level = 0;
      if (span.kind === "episode") {
        while (ends[level] > span.start) level++;
        ends[level] = span.end;
      }
      const style = { ...place(span, period), "--level": level, "--colour": colourOf(span.activity) };
      const title = `${nameOf(span)}, ${time(span.start)}, ${duration(span.end - span.start)}`;
      return h(`span.bar.${span.kind}`, { style, title, onclick: () => open(span) });
    });
  const style = { "--levels": Math.max(ends.length, 1) };
  const track = h("div.lane", { style, onpointerdown: (event) => drag(event, room.id, period) }, bars);
  return [h("div.label", room.name), track];
}

function drag(down, room, { start, end }) {
  if (down.button) return;
  const track = down.currentTarget;
  const box = track.getBoundingClientRect();
  const at = (x) => start + ((Math.min(Math.max(x, box.left), box.right) - box.left) / box.width) * (end - start);
  const spanTo = ({ clientX }) => ({
    room,
    start: at(Math.min(down.clientX, clientX)),
    end: at(Math.max(down.clientX, clientX)),
  });
  const dragging = new AbortController();
  const listen = (type, listener) => addEventListener(type, listener, { signal: dragging.signal });
  const marking = h("span.marking");
  listen("pointermove", (event) => {
    if (!marking.isConnected && Math.abs(event.clientX - down.clientX) < LEAST_DRAG) return;
    track.setPointerCapture(event.pointerId);
    track.append(marking);
    Object.assign(marking.style, place(spanTo(event), { start, end }));
  });
  for (const type of ["pointerup", "pointercancel"]) {
    listen(type, (event) => {
      if (marking.isConnected && type === "pointerup") markSpan(spanTo(event));
      marking.remove();
      dragging.abort();
    });
  }
}

function entry(span) {
  const detail = [
    roomName(span.room),
    span.zone,
    time(span.start),
    duration(span.end - span.start),
    span.kind === "answer" && "an answer",
  ];
  const verb = span.kind === "unfamiliar" ? "Name" : "Correct";
  const label = `${verb} ${nameOf(span)} at ${time(span.start)}`;
  return row(
    nameOf(span),
    detail.filter(Boolean).join(" · "),
    button(verb, () => open(span), { label }),
  );
}
