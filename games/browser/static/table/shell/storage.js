// What this browser remembers. Where storage is refused, it lasts until the page closes.

const PREFIX = "spades.";
const fallback = new Map();

export function recall(name, otherwise = null) {
  try {
    return fallback.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    fallback.set(name, value);
  }
}

/** Hear when another tab changes `name`. */
export function onChangeElsewhere(name, listener) {
  addEventListener("storage", ({ key }) => [null, PREFIX + name].includes(key) && listener());
}
