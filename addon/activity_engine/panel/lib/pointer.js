// Tells when the page may be redrawn. Under a pressed pointer, whatever moves or goes loses its click or its drag.

let press;

/** Resolves once nothing is being pressed. */
export async function released() {
  while (press) await press.promise;
}

function release() {
  const ended = press;
  press = null;
  // The click that ends the press comes first.
  if (ended) setTimeout(ended.resolve);
}

// The list of a select and the context menu are the browser's own, and swallow the release.
addEventListener("pointerdown", ({ target }) => target.closest("select") || (press ??= Promise.withResolvers()));
addEventListener("pointermove", ({ buttons }) => buttons || release());
for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) addEventListener(type, release);
