// The pieces that screens are made of.

import { h, show } from "./dom.js";
import { sentence } from "./format.js";

let toastTimer;

export function toast(text) {
  const region = document.getElementById("toast");
  show(region, h("span", sentence(text)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show(region), 6000);
}

/** Runs an action once at a time, shows that the element is busy, and reports a refusal. */
export async function busy(element, action, report = toast) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    report(error.message);
  } finally {
    element.ariaBusy = null;
  }
}

/** `kind` is a class: primary, danger or chip. `label` tells it from others with the same text. */
export function button(text, action, { kind, label, disabled } = {}) {
  const onclick = (event) => busy(event.currentTarget, action);
  return h("button", { type: "button", class: kind, "aria-label": label, disabled, onclick }, text);
}

/** It shows the engine's state, not the click: it moves once the change has been made. */
export function toggle(label, on, turn) {
  const onclick = (event) => busy(event.currentTarget, () => turn(!on));
  return h("button.switch", {
    type: "button",
    role: "switch",
    "aria-checked": String(on),
    "aria-label": label,
    onclick,
  });
}

export const card = (title, ...children) => h("section.card", title && heading(title), children);
export const heading = (title) => (title instanceof Node ? title : h("h2", title));
export const titleBar = (title, ...controls) => h("div.title-bar", h("h2", title), h("div.buttons", controls));
export const row = (title, detail, ...controls) =>
  h("div.row", h("div.grow", h("div", title), detail && h("div.small", detail)), controls);
export const small = (...children) => h("p.small", children);
export const link = (href, text) => h("a", { href }, text);
export const notice = (kind, ...children) => h(`div.notice.${kind}`, h("div", children));
export const spinner = (text) => h("span.spinner", text);
export const loading = () => h("div.region", spinner("Loading"));
export const empty = (title, ...advice) => h("div.empty", h("h3", title), h("p", advice));
export const field = (label, control) => h("label.field", h("span", label), control);

export const choice = (name, options, chosen) =>
  h(
    "select",
    { name },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

export const noRooms = () =>
  card(
    null,
    empty(
      "No sensors yet",
      "In Home Assistant, open Settings → Devices & services, add Activity Discovery, and choose your rooms. ",
      "The motion, door and power sensors that you already have are enough to begin.",
    ),
  );
