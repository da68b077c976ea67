// Talks to the engine. Addresses are relative, so the page works under any prefix.

import { h, show } from "./dom.js";
import { released } from "./pointer.js";

const changes = new EventTarget();
const RETRY_SECONDS = 3;
const UNREACHABLE = "The engine does not answer. Trying again…";

export const address = (path, query) => `api/${path}${query ? `?${new URLSearchParams(query)}` : ""}`;

export const get = (path, query) => request(address(path, query));

/** Makes a change. All that is being watched is then fetched anew. */
export async function send(path, body = {}, method = "POST") {
  const reply = await request(address(path), { method, body: JSON.stringify(body) });
  changes.dispatchEvent(new Event("change"));
  return reply;
}

/**
 * Hands `render` what `load` gives: now, after changes, and every so many seconds, which may be a function of it.
 * Gives a way to do so at once.
 */
export function watch(signal, seconds, load, render) {
  let latest = 0;
  let timer;
  async function refresh() {
    const turn = ++latest;
    clearTimeout(timer);
    const result = await load().then(
      (data) => ({ data }),
      (error) => ({ error }),
    );
    if (turn !== latest || signal.aborted) return;
    const wait = result.error ? RETRY_SECONDS : typeof seconds === "function" ? seconds(result.data) : seconds;
    if (!document.hidden) timer = setTimeout(refresh, 1000 * wait);
    reportOutage(refresh, result.error);
    if (!result.error) render(result.data);
  }
  changes.addEventListener("change", refresh, { signal });
  document.addEventListener("visibilitychange", refresh, { signal });
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    reportOutage(refresh);
  });
  refresh();
  return refresh;
}

async function request(url, options) {
  const response = await fetch(url, { ...options, headers: { "X-Activity-Panel": "1" } }).catch(() => null);
  const body = await response?.json().catch(() => null);
  await released();
  if (!response) throw new Error(UNREACHABLE);
  if (response.status === 401) location.reload();
  if (!response.ok)
    throw new Error(body?.error ?? (response.status > 500 ? UNREACHABLE : "The engine failed; see its log."));
  return body;
}

const outages = new Map();

function reportOutage(watcher, error) {
  if (error) outages.set(watcher, error.message);
  else outages.delete(watcher);
  show(
    document.getElementById("outage"),
    [...new Set(outages.values())].map((text) => h("div.notice.error", text)),
  );
}
