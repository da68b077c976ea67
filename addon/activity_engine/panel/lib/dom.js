// Builds elements. Text only ever becomes text nodes and attribute values, so no name can turn into markup.

const SVG_TAGS = new Set(["svg", "circle", "path", "rect", "text"]);
const given = new WeakMap();

/** `h("p.small", {title: "…"}, children)`. The attributes may be left out; false and null children are skipped. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  assign(element, classes.length ? { ...attributes, class: classes.join(" ") } : attributes);
  element.append(...present(children));
  return element;
}

/**
 * Makes a region look like these children. What is there already is updated in place, so that it keeps its focus,
 * selection, scrolling and typed text. A control that has to be replaced passes the focus to the one with its label.
 */
export function show(region, ...children) {
  const [draft, focused] = [h("div", children), region.contains(document.activeElement) && document.activeElement];
  update(region, [...draft.childNodes]);
  if (!focused || focused === document.activeElement) return;
  const controls = [...region.querySelectorAll("a, button, input, select")];
  controls.find((control) => labelOf(control) === labelOf(focused))?.focus({ preventScroll: true });
}

function update(parent, drafts) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const nodes = drafts.map((draft) => {
    const node = spare.get(identity(draft))?.shift();
    if (node instanceof Element) {
      assign(node, given.get(draft));
      update(node, [...draft.childNodes]);
    }
    return node ?? draft;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** Attributes that were never given, such as an unfolded list's `open`, are left alone. */
function assign(element, attributes) {
  const before = given.get(element) ?? {};
  given.set(element, attributes);
  for (const name of Object.keys({ ...before, ...attributes })) {
    const value = attributes[name];
    if (value === before[name]) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") element.style.cssText = declarations(value);
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}

const declarations = (style = {}) =>
  Object.entries(style)
    .map((pair) => pair.join(":"))
    .join(";");
const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);
const labelOf = (control) => control.ariaLabel ?? control.textContent;

/** Nodes that agree in this are taken for the same thing. */
function identity(node) {
  if (!(node instanceof Element)) return node.data;
  const name = node.matches("a, button") ? labelOf(node) : node.id;
  return [node.tagName, given.get(node)?.class, name].join("\n");
}
