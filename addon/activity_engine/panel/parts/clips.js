// The camera's blurred clips. The pictures shown are the very bytes that would be sent.

import { address, get, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, dayAndTime, secondsOf, when } from "../lib/format.js";
import { roomName } from "../lib/home.js";
import { button, card, notice, small, titleBar } from "../lib/widgets.js";

export const timed = (span) => ({ ...span, start: secondsOf(span.start), end: secondsOf(span.end) });

/** Those that wait for a person, and who would receive them. */
export async function waitingClips() {
  const { recipient, clips } = await get("clips");
  return { recipient, clips: clips.filter(({ state }) => ["waiting", "failed"].includes(state)).map(timed) };
}

export function film({ id, frames }) {
  const still = (_, frame) =>
    h("img", {
      loading: "lazy",
      src: address(`clips/${id}/${frame}.jpg`),
      alt: `Blurred picture ${frame + 1} of ${frames}`,
    });
  return h("div.film", Array.from({ length: frames }, still));
}

export function approvals({ recipient, clips }) {
  if (!recipient || !clips.length) return null;
  const approve = (some) => send("clips/approve", { ids: some.map(({ id }) => id), recipient });
  const entry = (clip) =>
    h(
      "div.clip",
      { id: `clip-${clip.id}` },
      h("h3", `${roomName(clip.room)}, ${when(clip)}`),
      film(clip),
      h("details", h("summary", "The text sent with it"), h("pre", clip.prompt)),
      clip.problem && notice("warning", `The last try failed: ${clip.problem}`),
      h(
        "div.buttons",
        button("Send", () => approve([clip]), { kind: "primary", label: `Send the clip of ${when(clip)}` }),
        button("Delete", () => send("clips/discard", { ids: [clip.id] }), {
          label: `Delete the clip of ${when(clip)}`,
        }),
        small(`Deleted by itself on ${dayAndTime(secondsOf(clip.expires))}`),
      ),
    );
  return card(
    titleBar(
      "Waiting for your approval",
      button(`Send ${count(clips.length, "clip")}`, () => approve(clips)),
    ),
    h(
      "p",
      "Exactly these pictures and this text would go to ",
      h("strong", recipient),
      ". A clip that you name yourself is never sent.",
    ),
    clips.map(entry),
  );
}
