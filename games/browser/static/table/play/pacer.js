// Showing the game at a speed that a person can follow, however fast its news arrives.

import { withEvent } from "../draw/frames.js";
import { isMove } from "../draw/words.js";

const TIMES = {
  normal: { move: 350, trick: 1200, sweep: 320 },
  fast: { move: 120, trick: 800, sweep: 320 },
};
/** More than one round of the table. Anything older is skipped, as after a long outage. */
const MOST_FRAMES = 14;

/** `show(view, events)` draws one moment. Gives `push(view, events)`, to call with each view. */
export function createPacer(show, signal) {
  const queue = [];
  let latest = null;
  let timer = null;

  function showNext() {
    const frame = queue.shift();
    timer = frame ? setTimeout(showNext, frame.ms) : null;
    if (frame) show(frame.view, frame.events);
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  return function push(view, events) {
    queue.push(...framesBetween(latest, events, view));
    queue.splice(0, queue.length - (document.hidden ? 1 : MOST_FRAMES));
    latest = view;
    if (timer === null) showNext();
  };
}

function framesBetween(before, events, after) {
  const times = TIMES[after.pace] ?? TIMES.fast;
  const frames = [];
  let [view, told] = [before, 0];
  const frame = (shown, upto, ms) => {
    frames.push({ view: shown, events: events.slice(told, upto), ms });
    told = upto;
  };

  for (const [index, event] of events.entries()) {
    // Only a view can show the hands after a deal or a pass. A claim is made to save time.
    if (!view || ["hand_dealt", "cards_passed", "claimed"].includes(event.type)) break;
    view = withEvent(view, event);
    const later = events.slice(index + 1);
    if (event.type === "trick_won") {
      frame(view, index + 1, times.trick);
      frame({ ...view, swept: true }, index + 1, times.sweep);
    } else if (isMove(event) && later[0]?.type !== "trick_won" && later.some(isMove)) {
      frame(view, index + 1, times.move);
    }
  }
  frame(after, events.length, events.slice(told).some(isMove) ? times.move : 0);
  return frames;
}
