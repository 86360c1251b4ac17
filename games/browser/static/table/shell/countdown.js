// Countdowns to a time on the server's clock. One timer serves all that are on the page.

import { h } from "../draw/dom.js";
import { api } from "./session.js";

export const URGENT_SECONDS = 10;

export function secondsUntil(time) {
  return Math.max(0, Math.ceil((Date.parse(time) - api.now()) / 1000));
}

export const countdown = (time, label) => timer(label, { "data-until": time });

/** Counts up from `since`, a time in milliseconds on this device's clock. */
export const stopwatch = (since, label) => timer(label, { "data-since": since });

function timer(label, attributes) {
  const element = h("span", { class: "countdown", role: "timer", title: label, ...attributes });
  tick(element);
  return element;
}

function tick(element) {
  const { until, since } = element.dataset;
  const seconds = until ? secondsUntil(until) : Math.max(0, Math.floor((Date.now() - since) / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => `${number}`.padStart(2, "0");
  const clock = `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
  const text = hours >= 48 ? `${Math.floor(hours / 24)} days` : clock;
  if (element.textContent !== text) element.textContent = text;
  element.classList.toggle("urgent", Boolean(until) && seconds <= URGENT_SECONDS);
}

setInterval(() => document.querySelectorAll("[data-until], [data-since]").forEach(tick), 250);
