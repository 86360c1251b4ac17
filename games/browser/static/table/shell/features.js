// Where features take part in the page. Each one's `feature.js` is run before `app.js`.

/** By the first word of the address. A screen fills `root`, and stops when `signal` aborts. */
export const SCREENS = {};

const offered = {};

/** Add to a place that the page asks about with `from`. */
export function offer(place, part) {
  (offered[place] ??= []).push(part);
}

/** What the features give for a place, less those that have nothing. */
export const from = (place, ...facts) =>
  (offered[place] ?? []).map((part) => part(...facts)).filter(Boolean);
