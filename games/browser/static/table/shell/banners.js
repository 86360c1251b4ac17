// Banners above whatever screen is open. Each stays until it is answered or out of date.

import { h } from "../draw/dom.js";
import { countdown, secondsUntil } from "./countdown.js";
import { announce } from "./notices.js";
import { setTitleAlert } from "./title.js";

const element = document.getElementById("banners");
const shown = new Map();

/**
 * Show a banner, in place of any with the same `key`. `name` labels it and the tab. With `until`
 * it counts down to that time, and then calls `onTime`.
 */
export function showBanner(key, { name, headline, detail, until, onTime, actions }) {
  const old = shown.get(key);
  if (old?.name === name && old.until === until) return;
  const card = h(
    "div",
    { class: "banner", role: "group", "aria-label": name },
    h("p", null, h("strong", null, headline), h("small", null, detail)),
    until && countdown(until, "Time left"),
    actions,
  );
  removeBanner(key);
  element.append(card);
  const timer = until && setTimeout(onTime, secondsUntil(until) * 1000);
  shown.set(key, { card, name, until, timer });
  setTitleAlert(name);
  announce(`${card.querySelector("strong").textContent}. See the top of the page.`);
}

export function removeBanner(key) {
  if (!shown.has(key)) return;
  const { card, timer } = shown.get(key);
  clearTimeout(timer);
  if (card.contains(document.activeElement)) document.querySelector("main h1")?.focus();
  card.remove();
  shown.delete(key);
  setTitleAlert([...shown.values()].at(-1)?.name ?? null);
}
