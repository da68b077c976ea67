// The frame around the screens, and the choice of one by the address.

import { h, show } from "./lib/dom.js";
import { followHome, home, onHome, roomName } from "./lib/home.js";
import { link, notice, spinner } from "./lib/widgets.js";
import { activities } from "./screens/activities.js";
import { now } from "./screens/now.js";
import { privacy } from "./screens/privacy.js";
import { questions } from "./screens/questions.js";
import { sensors } from "./screens/sensors.js";

// A screen is given a signal that aborts when it is left, and gives its elements.
const SCREENS = new Map(Object.entries({ now, questions, activities, sensors, privacy }));

const main = document.querySelector("main");
let visit = new AbortController();

function openScreen() {
  const name = SCREENS.has(location.hash.slice(1)) ? location.hash.slice(1) : "now";
  const title = name[0].toUpperCase() + name.slice(1);
  visit.abort();
  visit = new AbortController();
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  document.querySelector("dialog")?.close();
  document.title = `${title} · Activity Discovery`;
  main.replaceChildren(h("h1.unseen", title), ...SCREENS.get(name)(visit.signal));
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function showFrame() {
  const waiting = home.questions.length + home.clips;
  const paused = `Paused: ${home.paused.map(roomName).join(", ")}. Nothing is stored or learned there. `;
  show(document.getElementById("waiting"), waiting > 0 && String(waiting));
  show(document.getElementById("learning"), home.learning && spinner("Learning"));
  show(
    document.getElementById("pause"),
    home.paused.length > 0 && notice("warning", paused, link("#privacy", "Resume")),
  );
}

main.replaceChildren(spinner("Loading"));
await followHome();
onHome(new AbortController().signal, showFrame);
addEventListener("hashchange", openScreen);
openScreen();
