// What leaving would do, to ask before it is done.

import { SEATS } from "../draw/words.js";
import { from } from "../shell/features.js";
import { isCovered } from "./rating.js";

export function leavingQuestion(view) {
  const { status, mode, rated, code, seats, you } = view;
  if (!you) return "Leaving gives up the seat that is kept for you.";
  const stays = (seat) => seat !== you.seat && seats[seat].player && !seats[seat].left;
  const others = SEATS.some(stays);
  const [special] = from("leaving", view);
  if (special) return special;
  if (status === "waiting") {
    if (view.arranged) return "Leaving calls this game off for everyone.";
    if (others) return "Leaving frees your seat.";
    return "Leaving closes this table, and withdraws any invite.";
  }
  if (isCovered(view)) return "Your partner forfeited, so leaving ends the game and costs no rating.";
  if (rated) return "Leaving forfeits this rated game, and may keep you out of the queue a while.";
  if (others && code) return "A bot will take your seat, and the game counts as one that you left.";
  if (others) return "A bot will take your seat for the rest of the game.";
  if (mode === "duplicate") {
    return "Leaving uses this board up, and it counts as your worst. To finish it later, close the page.";
  }
  if (mode === "solo" || mode === "practice") return "Leaving ends this game. To finish it later, just close the page.";
  return "You are the last person here, so leaving ends this game.";
}
