// The player's unfinished games, on the start page. Those that wait for them come first.

import { h, redraw } from "../draw/dom.js";
import { gameRows, isYourTurn } from "../shell/game-list.js";
import { inbox } from "../shell/inbox.js";
import { report } from "../shell/notices.js";
import { api } from "../shell/session.js";
import { panel } from "../shell/widgets.js";

/** Besides those in which it is the player's turn, which are all shown. */
const MOST_GAMES = 3;
const NO_DEADLINE = "9999";

export async function unfinishedGames({ signal }) {
  const list = h("div", { class: "stack" });
  const element = panel("Carry on playing", list);
  element.hidden = true;
  let asked = 0;

  async function refresh() {
    const question = (asked += 1);
    const unfinished = await api.all("/games?status=active,waiting", { signal });
    if (question !== asked) return;
    const seated = unfinished.filter((game) => game.your_seat);
    const deadline = (game) => game.turn.deadline ?? NO_DEADLINE;
    const due = seated.filter(isYourTurn).sort((a, b) => deadline(a).localeCompare(deadline(b)));
    const rest = seated.filter((game) => !isYourTurn(game));
    const shown = [...due, ...rest].slice(0, Math.max(MOST_GAMES, due.length));
    const more = shown.length < seated.length && h("a", { href: "#/history" }, "All your games");
    element.hidden = !seated.length;
    redraw(list, [shown, seated.length], () => [gameRows(shown), more]);
  }

  // A new stream tells of every turn at once.
  let soon;
  const refreshSoon = () => {
    clearTimeout(soon);
    soon = setTimeout(() => refresh().catch(report), 200);
  };
  inbox.addEventListener("turn", refreshSoon, { signal });
  await refresh().catch(report);
  return element;
}
