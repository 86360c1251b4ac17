// Learning to play: the list of lessons, and each one at a table of its own.

import { button, fill, h } from "../draw/dom.js";
import { gameScreen } from "../screens/game.js";
import { attempt } from "../shell/notices.js";
import { GENTLE } from "../shell/options.js";
import { api, ensurePlayer } from "../shell/session.js";
import { recall, remember } from "../shell/storage.js";
import { heading, linkList, note, panel } from "../shell/widgets.js";
import { createCoach } from "./coach.js";
import { dealFrom } from "./deals.js";
import { LESSONS } from "./lessons.js";

const FIRST_GAME = { ...GENTLE, preset: "quick", rules: { blind_nil: false } };
const WAIT_MS = 250;

const finished = () => recall("lessons", []);
const nextUp = () => LESSONS.findIndex(({ name }) => !finished().includes(name)) + 1;

/** It leads the start page for somebody who has finished neither a game nor the lessons. */
export function firstStep({ newcomer }) {
  const leads = newcomer && nextUp() > 0;
  const looks = { class: leads ? "button primary large" : "button", href: leads ? `#/learn/${nextUp()}` : "#/learn" };
  return h("a", looks, "Learn to play");
}

const firstGameButton = (attributes) =>
  button(
    "Play your first game",
    attempt(async () => {
      await ensurePlayer();
      location.hash = `#/game/${(await api.create("/games", FIRST_GAME)).id}`;
      remember("options", { ...recall("options"), ...GENTLE });
    }),
    attributes,
  );

export async function learnScreen(root, visit) {
  const lesson = LESSONS[Number(visit.id) - 1];
  if (lesson) return teach(root, lesson, Number(visit.id), visit);
  const row = ({ name }, place) => ({
    href: `#/learn/${place + 1}`,
    badge: finished().includes(name) ? ["✓ Done", true] : [`Lesson ${place + 1}`],
    title: name,
  });
  const about = note("Each takes a minute or two, at a real table. Then play a short game against gentle bots, with hints.");
  fill(root, heading("Learn to play"), panel("Five lessons", about, linkList(LESSONS.map(row)), firstGameButton()));
}

async function teach(root, lesson, number, visit) {
  const { signal } = visit;
  await ensurePlayer();
  const view = await api.create("/games", {
    mode: "practice",
    bot_level: "casual",
    pace: "fast",
    seed: lesson.name,
    rules: { blind_nil: false },
    dealer: lesson.dealer,
    deals: [dealFrom(lesson.hands.join("-"))],
    bags: { north_south: lesson.bags ?? 0 },
  });
  leaveWith(view.id, signal);
  if (lesson.bid !== undefined) await bidFor(view, lesson.bid, signal);
  signal.throwIfAborted();
  const looks = { class: "button primary", "data-first": true };
  const next = LESSONS[number];
  const coach = createCoach(lesson, {
    title: `Lesson ${number}: ${lesson.name}`,
    wayOn: next ? h("a", { ...looks, href: `#/learn/${number + 1}` }, `Next: ${next.name}`) : firstGameButton(looks),
    onDone: () => remember("lessons", [...new Set([...finished(), lesson.name])]),
  });
  root.classList.add("game-screen", "lesson");
  gameScreen(root, { ...visit, id: view.id, coach });
}

/** For a lesson that comes before bidding, or is not about it. */
async function bidFor({ id }, tricks, signal) {
  let view = await api.patch(`/games/${id}`, { pace: "instant" }, { signal });
  while (view.turn.seat !== view.you.seat) {
    await new Promise((resolve) => setTimeout(resolve, WAIT_MS));
    view = await api.get(`/games/${id}`, { signal });
  }
  await api.patch(`/games/${id}`, { pace: "fast" }, { signal });
  await api.move(view, "bids", { tricks }, { signal });
}

/** A lesson is never played to its end, and must not stay among the player's unfinished games. */
function leaveWith(id, signal) {
  const headers = { Authorization: `Bearer ${api.token}` };
  const leave = () => fetch(`/api/v1/games/${id}/leave`, { method: "POST", headers, keepalive: true }).catch(() => {});
  if (signal.aborted) return leave();
  addEventListener("pagehide", leave, { signal });
  signal.addEventListener("abort", leave);
}
