// Numbers and times as people read them, on the browser's clock. Times come as Unix seconds.

const TIME = { hour: "numeric", minute: "2-digit" };
const DAY = { weekday: "short", day: "numeric", month: "short" };
const date = (seconds) => new Date(seconds * 1000);

export const iso = (seconds) => new Date(Math.round(seconds * 1000)).toISOString();
export const secondsOf = (text) => new Date(text).getTime() / 1000;

export const time = (seconds) => date(seconds).toLocaleTimeString([], TIME);
export const day = (seconds) => date(seconds).toLocaleDateString([], { dateStyle: "long" });
export const dayAndTime = (seconds) => date(seconds).toLocaleString([], { ...DAY, ...TIME });
export const fullDate = (seconds) => date(seconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** As a `datetime-local` field holds it. */
export const fieldTime = (seconds) => iso(Math.floor(seconds) - 60 * date(seconds).getTimezoneOffset()).slice(0, 19);

export function duration(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${number(seconds / 3600, 1)} h`;
}

export const when = ({ start, end }) => `${dayAndTime(start)}, for ${duration(end - start)}`;
export const number = (value, digits = 0) => value.toLocaleString([], { maximumFractionDigits: digits });
export const percent = (share) => `${Math.round(100 * share)}%`;
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const size = (bytes) =>
  bytes < 2 ** 30 ? `${number(bytes / 2 ** 20, 1)} MB` : `${number(bytes / 2 ** 30, 1)} GB`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
