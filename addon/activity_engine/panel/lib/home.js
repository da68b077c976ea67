// What every screen needs to know of the home, kept up to date.

import { get, watch } from "./api.js";

const updates = new EventTarget();
let clockOffset = 0;

export let home;

/** Resolves once the home is known. */
export function followHome() {
  return new Promise((resolve) =>
    watch(
      new AbortController().signal,
      1,
      () => get("panel/home"),
      (latest) => {
        home = latest;
        clockOffset = home.time - Date.now() / 1000;
        updates.dispatchEvent(new Event("update"));
        resolve();
      },
    ),
  );
}

export function onHome(signal, render) {
  updates.addEventListener("update", render, { signal });
  render();
}

/** Unix seconds on the engine's clock, which is the one that sensors are timed by. */
export const clock = () => Date.now() / 1000 + clockOffset;

export const findRoom = (id) => home.rooms.find((room) => room.id === id);

export const roomName = (id) => (id === "" ? "the whole home" : (findRoom(id)?.name ?? id));
