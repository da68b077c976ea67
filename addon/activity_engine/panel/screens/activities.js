// The rooms' activities, as they are or as they would be at another λ.

import { get, send, watch } from "../lib/api.js";
import { h, show } from "../lib/dom.js";
import { home } from "../lib/home.js";
import { button, card, field, loading, noRooms, small } from "../lib/widgets.js";
import { IN_USE, evaluationStatus, watchEvaluation } from "../parts/evaluation.js";
import { roomSection } from "../parts/zones.js";

export function activities(signal) {
  const [list, preview, status] = [loading(), h("div.region"), h("div.region")];
  const oninput = () => tryOut(slider.valueAsNumber);
  const slider = h("input", { type: "range", min: 0, max: 1, step: 0.05, value: home.granularity, oninput });
  const controls = h(
    "div.cards",
    card("Detail", field("Fine to coarse (λ)", slider), preview),
    card("Mix-ups and delays", status),
  );
  let draft = null;
  let shown;
  let figures = [];

  function tryOut(granularity) {
    draft = granularity;
    refresh();
  }

  async function apply(granularity) {
    await send("settings", { granularity }, "PATCH");
    home.granularity = granularity;
    if (draft === granularity) tryOut(null);
  }

  function render() {
    if (!shown) return;
    const [granularity, rooms] = shown;
    const previewing = granularity !== home.granularity;
    const total = rooms.flatMap((room) => room.activities).length;
    const figureOf = ({ id }) =>
      figures.find((one) => one.id === id && one.sensors === IN_USE && one.granularity === granularity);
    slider.value = draft ?? home.granularity;
    controls.hidden = !total;
    show(
      preview,
      small(
        `λ ${granularity}: ${total} ${total === 1 ? "activity" : "activities"}. `,
        !rooms.some((room) => room.has_groups) && "It groups only names from a model, never yours.",
      ),
      previewing &&
        h(
          "div.row",
          h("strong.grow", "Preview"),
          button("Cancel", () => tryOut(null)),
          button("Apply", () => apply(granularity), { kind: "primary" }),
        ),
    );
    show(list, rooms.length ? rooms.map((room) => roomSection(room, figureOf, previewing)) : noRooms());
  }

  const load = async (granularity = draft ?? home.granularity) => [
    granularity,
    await get("panel/activities", { granularity }),
  ];
  const refresh = watch(signal, 2, load, (latest) => {
    shown = latest;
    render();
  });
  watchEvaluation(signal, (evaluation) => {
    figures = evaluation.figures;
    show(
      status,
      evaluationStatus(evaluation, "Regenerate to see what each activity is mistaken for, and how late it shows."),
    );
    render();
  });
  controls.hidden = true;
  return [controls, list];
}
