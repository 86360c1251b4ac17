// Stepping through a game. The player's history and the admin both mount this, with table.css.

import { button, fill, h } from "./draw/dom.js";
import { createFelt } from "./draw/felt.js";
import { withEvent } from "./draw/frames.js";
import { createScores } from "./draw/scores.js";
import { describe, seatName } from "./draw/words.js";

const MOVES = ["bid_made", "cards_passed", "card_played"];
const STOPS = ["hand_dealt", ...MOVES, "game_finished", "game_abandoned"];
const SEQUELS = ["trick_won", "hand_scored", "clock_restarted", "claimed", "concession_offered"];

// Which steps each stride may land on.
const STRIDES = {
  move: () => true,
  trick: (step) => step.taken || !["hand_seen", ...MOVES].includes(step.event.type),
  hand: (step) => step.event.type === "hand_dealt",
};
const CONTROLS = [
  ["Previous hand", "|‹", "hand", -1],
  ["Previous trick", "«", "trick", -1],
  ["Previous move", "‹", "move", -1],
  ["Next move", "›", "move", 1],
  ["Next trick", "»", "trick", 1],
  ["Next hand", "›|", "hand", 1],
];
const KEYS = "← → move · Shift ← → trick · Page Up, Page Down hand · Home, End";

/**
 * Draw a replay in `element`.
 *
 * `events` is the game's log, `viewAt(version)` gives the view at a version, `version` is where to
 * start (or null), and `onVersion(n)` hears of each step. `beside` is an element to lay out
 * with the felt. With `looks`, a seat's look at its cards is a step too.
 * Gives `{ goTo(version), destroy() }`.
 */
export function mountReplay(element, options) {
  const { events, viewAt, version = null, onVersion = () => {}, beside = null } = options;
  const steps = stepsOf(events, options.looks ? [...STOPS, "hand_seen"] : STOPS);
  const last = steps.length - 1;
  const [felt, scores] = [createFelt(), createScores()];
  const caption = h("p", { class: "caption", role: "status" });
  const slider = h("input", { type: "range", min: 0, max: last, "aria-label": "Position" });
  const buttons = CONTROLS.map(([name, arrow, stride, way]) =>
    button([h("b", null, arrow), stride], () => stepBy(stride, way), { "aria-label": name }),
  );
  // The caption is below the buttons, so that a long one never moves them.
  const controls = h("div", { class: "controls" }, h("div", { class: "strides" }, buttons), slider);
  controls.append(caption, h("p", { class: "keys" }, KEYS));
  const named = { role: "group", "aria-label": "Replay", tabindex: -1 };
  const root = h("div", { class: "replay", ...named }, felt.element, controls, beside);
  root.append(scores.element);
  fill(element, h("div", { class: "spades" }, root));

  const indexOf = (wanted) =>
    Math.max(
      0,
      steps.findLastIndex(({ event }) => event.seq <= wanted),
    );
  let position = version === null ? 0 : indexOf(version);
  let loading = false;

  function go(index) {
    if (index === position) return;
    position = index;
    onVersion(steps[index].event.seq);
    show();
  }

  function stepBy(stride, way) {
    const ahead = (step, index) => (index - position) * way > 0 && STRIDES[stride](step);
    const found = way > 0 ? steps.findIndex(ahead) : steps.findLastIndex(ahead);
    go(found >= 0 ? found : way > 0 ? last : 0);
  }

  // One request at a time: a held key or a dragged slider skips the steps in between.
  async function show() {
    slider.value = position;
    CONTROLS.forEach(([, , , way], index) => {
      // Not `disabled`, which would drop the keyboard's focus at either end.
      buttons[index].setAttribute("aria-disabled", position === (way > 0 ? last : 0));
    });
    if (loading) return;
    loading = true;
    const index = position;
    try {
      draw(steps[index], await frameAt(index));
    } catch (error) {
      fill(caption, `This position could not be loaded. ${error.message}`);
    }
    loading = false;
    if (index !== position) show();
  }

  async function frameAt(index) {
    const { event, taken } = steps[index];
    if (!taken) return viewAt(event.seq);
    return [event, taken].reduce(withEvent, await viewAt(steps[index - 1].event.seq));
  }

  function draw(step, view) {
    const own = view.you?.cards ? { [view.you.seat]: view.you.cards } : {};
    felt.draw(view, view.hands ?? own);
    scores.draw(view);
    const told = [step.event, ...step.sequels].map((event) => describe(event, view));
    const { type, data } = step.event;
    if (type === "hand_seen") told[0] = `${seatName(view, data.seat)} looked at their cards.`;
    fill(caption, h("b", null, step.place), " ", told.filter(Boolean).join(" "));
    slider.setAttribute("aria-valuetext", step.place);
  }

  function onKey(press) {
    const inside = root.contains(press.target);
    if (press.altKey || press.ctrlKey || press.metaKey) return;
    if (!inside && press.target.closest("input, select, textarea")) return;
    const stride = press.shiftKey ? "trick" : "move";
    const anywhere = { ArrowLeft: () => stepBy(stride, -1), ArrowRight: () => stepBy(stride, 1) };
    // These scroll the page, so they are only taken while the focus is in the replay.
    const within = {
      PageUp: () => stepBy("hand", -1),
      PageDown: () => stepBy("hand", 1),
      Home: () => go(0),
      End: () => go(last),
    };
    const action = anywhere[press.key] ?? (inside && within[press.key]);
    if (!action) return;
    press.preventDefault();
    action();
  }

  slider.addEventListener("input", () => go(slider.valueAsNumber));
  document.addEventListener("keydown", onKey);
  show();
  return {
    goTo: (wanted) => go(indexOf(wanted)),
    destroy: () => document.removeEventListener("keydown", onKey),
  };
}

/** One step for each deal, move and ending, with the events that followed from it. */
function stepsOf(events, stops) {
  const steps = [];
  let [hand, trick] = [0, 1];
  for (const event of events) {
    if (event.type === "hand_dealt") [hand, trick] = [event.data.hand_number, 1];
    if (stops.includes(event.type)) {
      const stages = { cards_passed: "passing", card_played: `trick ${trick}` };
      const stage = stages[event.type] ?? "bidding";
      const place = event.type.startsWith("game_") ? "The end" : `Hand ${hand}, ${stage}`;
      steps.push({ event, place, sequels: [], taken: null });
    }
    if (SEQUELS.includes(event.type)) steps.at(-1).sequels.push(event);
    if (event.type === "trick_won") [steps.at(-1).taken, trick] = [event, trick + 1];
  }
  return steps.length ? steps : [{ event: events.at(-1), place: "Before the deal", sequels: [] }];
}
