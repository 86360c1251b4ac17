// Calling the player back to a table that is not on show, where a clock runs or a bot stands in.

import { button, h } from "../draw/dom.js";
import { SEATS, clockName, listOf, seatName } from "../draw/words.js";
import { removeBanner, showBanner } from "./banners.js";
import { secondsUntil } from "./countdown.js";
import { from } from "./features.js";
import { attempt } from "./notices.js";
import { SLOW_SECONDS } from "./options.js";
import { api } from "./session.js";

/** The server takes a moment to play a timeout. */
const TIMEOUT_LAG_MS = 2000;

/** The games that have a banner, each with the name of who accepted, if that is the reason. */
const called = new Map();
/** The games with no clock, which can wait. */
const untimed = new Set();
let onShow = null;

/** Say which game's table is on show, or null. */
export function showingTable(id) {
  const left = onShow;
  onShow = id;
  forget(id);
  if (left && left !== id) checkTable(left);
}

/** Bring a game's banner up to date. `acceptedBy` names a player who has just sat down. */
export async function checkTable(id, acceptedBy = null) {
  const { token } = api;
  if (id === onShow || untimed.has(id) || !token) return;
  if (acceptedBy) called.set(id, acceptedBy);
  const view = await api.get(`/games/${id}`).catch(() => null);
  if (id === onShow || token !== api.token) return;
  const arranged = view?.arranged && view.you && callToArranged(view);
  if (view?.status === "active" && !view.turn_seconds) untimed.add(id);
  const inPlay = view?.status === "active" && view.you && view.turn_seconds && callTo(view);
  const call = inPlay?.until ? inPlay : arranged || inPlay;
  if (!call) return forget(id);
  called.set(id, called.get(id));
  showBanner(id, {
    ...call,
    headline: call.name,
    onTime: () => setTimeout(() => called.has(id) && checkTable(id), TIMEOUT_LAG_MS),
    actions: [
      call.awaited
        ? button("I'm ready", attempt(() => sitDown(id)), { class: "primary" })
        : h("a", { class: "button primary", href: `#/game/${id}` }, "Go to the table"),
      button("Dismiss", () => forget(id)),
    ],
  });
}

/** Say that the player is ready, and show the table. It says so if the game is off. */
export async function sitDown(id) {
  const unlessOver = (error) => error.code === "game_over" || Promise.reject(error);
  await api.post(`/games/${id}/ready`, {}, { repeatable: true }).catch(unlessOver);
  location.hash = `#/game/${id}`;
}

export function recheckTables() {
  for (const id of called.keys()) checkTable(id);
}

export function forgetTables() {
  [...called.keys()].forEach(forget);
}

function forget(id) {
  called.delete(id);
  removeBanner(id);
}

const ifLate = (view) => from("if late", view)[0] ?? "It is called off unless you come in time.";

function callToArranged(view) {
  const { status, seats, you, hand_number, ready_by: until } = view;
  const name = "Your table is ready";
  const { bid, ready } = seats[you.seat];
  if (status === "active") return hand_number === 1 && !bid && { name, detail: "The cards are dealt." };
  const awaited = status === "waiting" && !ready;
  return awaited && { name, detail: ifLate(view), until, awaited };
}

function callTo(view) {
  const { id, mode, seats, turn, you, turn_seconds } = view;
  const others = SEATS.filter((seat) => seats[seat].player && seat !== you.seat);
  const names = listOf(others.map((seat) => seatName(view, seat)));
  const game = names ? `game with ${names}` : `${mode === "solo" ? "solo " : ""}game`;
  const until = turn?.seat === you.seat ? turn.deadline : null;
  if (seats[you.seat].away) {
    return { name: `You are away from your ${game}`, detail: "A bot plays until you are back." };
  }
  const detail = `After ${clockName(turn_seconds)}, a bot moves for you.`;
  if (called.get(id)) return { name: `${called.get(id)} accepted your invite`, detail, until };
  // A slow game is on the start page, and calls only once time is short.
  if (turn_seconds >= SLOW_SECONDS && !(until && secondsUntil(until) < turn_seconds / 5)) return null;
  if (until) return { name: `Your turn in your ${game}`, detail, until };
  return called.has(id) && { name: `Your ${game} is going on`, detail };
}
