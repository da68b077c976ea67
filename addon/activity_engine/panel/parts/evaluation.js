// The state of the evaluation, which two screens draw their figures from.

import { get, send, watch } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dayAndTime } from "../lib/format.js";
import { button, notice, small } from "../lib/widgets.js";

export const IN_USE = "in use";

export function watchEvaluation(signal, render) {
  const pace = (evaluation) => (evaluation.progress === null ? 60 : 2);
  watch(signal, pace, () => get("evaluation"), render);
}

/** `purpose` says what running it would show. */
export function evaluationStatus({ progress, problem, time, outdated }, purpose) {
  const running = progress !== null;
  const state = outdated ? "Answers or sensors have changed since." : "";
  const text = time
    ? `Tested on held-out visits on ${dayAndTime(time)}. ${state}`
    : `${purpose} It takes a few minutes.`;
  return [
    h(
      "div.row",
      h(
        "div.grow",
        running
          ? [small("Testing on held-out visits…"), h("progress", { value: progress || null, "aria-label": "Testing" })]
          : small(text),
      ),
      button("Regenerate", () => send("evaluation"), { kind: outdated || !time ? "primary" : null, disabled: running }),
    ),
    problem && notice("error", problem),
  ];
}
