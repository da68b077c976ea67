// Builds elements. Text only ever becomes text nodes and attribute values, so no name can turn into markup.

const SVG_TAGS = new Set(["svg", "circle", "path", "rect", "text"]);
const shown = new WeakMap();

/** `h("p.small", {title: "…"}, children)`. The attributes may be left out; false and null children are skipped. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** Fills a region, unless it was given the same before. The keyboard's focus stays on the control with its label. */
export function show(region, ...children) {
  const draft = region.cloneNode(false);
  draft.append(...present(children));
  if (draft.innerHTML === shown.get(region)) return;
  shown.set(region, draft.innerHTML);
  const focused = region.contains(document.activeElement) && labelOf(document.activeElement);
  region.replaceChildren(...draft.childNodes);
  if (!focused) return;
  const controls = [...region.querySelectorAll("a, button, input, select")];
  controls.find((control) => labelOf(control) === focused)?.focus({ preventScroll: true });
}

const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);
const labelOf = (control) => control.ariaLabel ?? control.textContent;
