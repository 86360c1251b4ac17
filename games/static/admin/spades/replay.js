// Mounts the table's own replay, and keeps the address pointing at the position on show.

import { mountReplay } from "../../table/replay.js";
import { get } from "./get.js";
import { offerReview } from "./review.js";

const element = document.getElementById("replay");
const link = document.getElementById("position");
// Only a game that is over offers it.
const seats = document.getElementById("seat");
const asked = new URLSearchParams(location.search);
let version = Number.parseInt(asked.get("version"), 10) || null;
let replay = null;

function onVersion(now) {
  version = now;
  const parts = Object.entries({ version, seat: seats?.value });
  link.search = new URLSearchParams(parts.filter(([, value]) => value));
  try {
    history.replaceState(null, "", link.href);
  } catch {
    // Safari refuses once a held key has stepped too fast. The link is still right.
  }
}

function mount(events) {
  const seat = seats?.value ?? "";
  const viewAt = (at) => get(`${element.dataset.position}?version=${at}&seat=${seat}`);
  replay?.destroy();
  replay = mountReplay(element, { events, viewAt, version, onVersion, looks: true });
}

try {
  const { events, whole } = await get(element.dataset.events);
  document.getElementById("cut-short").hidden = whole;
  if (seats) seats.value = asked.get("seat") ?? "";
  if (seats?.selectedIndex < 0) seats.value = "";
  const focus = () => element.querySelector(".replay").focus({ preventScroll: true });
  seats?.addEventListener("change", () => {
    // Held at its height while it is drawn afresh, or the page would shrink and jump.
    element.style.minHeight = `${element.querySelector(".felt").offsetHeight}px`;
    mount(events);
    onVersion(version);
    focus();
    if (matchMedia("(max-width: 1024px)").matches) seats.scrollIntoView();
  });
  mount(events);
  focus();
  const goTo = (seq) => {
    replay.goTo(seq);
    element.scrollIntoView();
    focus();
  };
  const review = document.getElementById("review");
  if (review) offerReview(review, goTo);
  document.getElementById("score-chart")?.addEventListener("click", (event) => {
    const address = event.target.closest("a[href]")?.getAttribute("href");
    if (!address) return;
    event.preventDefault();
    goTo(Number(new URL(address, location).searchParams.get("version")));
  });
} catch (error) {
  element.className = "errornote";
  element.textContent = `The replay could not be loaded. ${error.message}`;
}
