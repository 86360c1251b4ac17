// The table in play. It draws the view that it is given and sends what the player picks.

import { randomHex } from "../api.js";
import { fill, h } from "../draw/dom.js";
import { createFelt } from "../draw/felt.js";
import { createTrumps } from "../draw/trumps.js";
import { SEATS, describe } from "../draw/words.js";
import { createDock } from "../play/dock.js";
import { arrowsLeadBack, isPointing, keepingFocus } from "../play/focus.js";
import { createHand } from "../play/hand.js";
import { createHints } from "../play/hints.js";
import { openGame } from "../play/line.js";
import { newsOf } from "../play/news.js";
import { createPacer } from "../play/pacer.js";
import { createPassing, passToMe } from "../play/passing.js";
import { createPrompt } from "../play/prompt.js";
import { createSidebar } from "../play/sidebar.js";
import { createTools } from "../play/tools.js";
import { announce, attempt, confirmed, notify, report } from "../shell/notices.js";
import { heading, note } from "../shell/widgets.js";

export function gameScreen(root, { id, signal, fail }) {
  let view = null; // the one on show, which the pacer may keep a moment behind the server
  let sent = null; // the move last sent, with its turn

  async function move(details, send) {
    sent = { ...details, turn: view.turn.number };
    const request = send(view);
    draw();
    try {
      await request;
    } catch (error) {
      report(error);
      sent = null;
      draw();
    }
  }

  const hints = createHints({ signal, fetchHint: (how) => game.hint(how), onChange: draw });
  const passing = createPassing({
    onPass: (cards) => move({ cards }, (seen) => game.pass(seen, cards)),
    onChange: draw,
  });
  const hand = createHand((card) =>
    view.you.pass_count ? passing.toggle(card) : move({ card }, (seen) => game.play(seen, card)),
  );
  hand.element.addEventListener("keydown", passing.tabToSend);
  const dock = createDock({
    signal,
    passing,
    onBid: (bid) => move({ bid }, (seen) => game.bid(seen, bid)),
    onLook: attempt(() => game.look(view)),
    onRematch: attempt(async () => (location.hash = `#/game/${(await game.rematch()).id}`)),
  });
  const prompt = createPrompt({ signal });
  const tools = createTools({
    onSort() {
      game.toggleSort();
      announce(`Sorted by ${game.sortedBy()}.`);
      draw();
    },
    onPace: attempt(() => game.togglePace()),
    onHint: () => hints.ask(view.turn.number),
    onResume: attempt(() => game.resume()),
  });
  const sidebar = createSidebar({
    id,
    signal,
    onCut: attempt(async () => {
      await game.cut(view, randomHex(16));
      notify("You have cut the next deal.");
    }),
    onLeave: attempt(async () => {
      if (!(await confirmed(leavingQuestion(view), "Leave for good"))) return;
      await game.leave();
      location.hash = "#/";
    }),
  });
  const trumps = createTrumps();
  const felt = createFelt(hand.element, dock.element, trumps.element);
  const bar = h("div", { class: "bar" }, prompt.elements, tools.element);
  const table = [h("div", { class: "table" }, felt.element, bar), sidebar.element];

  function draw() {
    if (!view || signal.aborted) return;
    const [turn, events] = [view.turn?.number, game.recentEvents()];
    const local = {
      sent: sent && sent.turn === turn ? sent : null,
      hint: hints.at(turn),
      chosen: passing.at(turn),
      received: passToMe(view, events),
      news: newsOf(view, events),
      sortedBy: game.sortedBy(),
      events,
    };
    const drawAll = () => {
      felt.draw(view);
      for (const part of [hand, trumps, dock, prompt, tools, sidebar]) part.draw(view, local);
    };
    const next = () =>
      (!isPointing() && root.querySelector("[data-first], .hand :enabled")) || hand.element;
    keepingFocus(root, drawAll, next);
  }

  function show(next, events) {
    if (!view) loading.replaceWith(...table);
    view = next;
    const news = events.map((event) => describe(event, view)).filter(Boolean);
    if (news.length) announce(news.join(" "));
    draw();
  }

  const loading = note("Finding your table…");
  fill(root, heading("The table", { class: "spoken" }), loading);
  const onView = createPacer(show, signal);
  const game = openGame(id, { signal, onView, onEarlierEvents: draw, onRefused: fail });
  arrowsLeadBack(felt.element, signal);
}

function leavingQuestion({ status, mode, seats, you }) {
  if (status === "waiting") return "Leaving closes this table, and withdraws its invite.";
  const stays = (seat) => seat !== you.seat && seats[seat].player && !seats[seat].left;
  if (SEATS.some(stays)) return "A bot will take your seat for the rest of the game.";
  const last = mode === "duo" ? "You are the last person here, so leaving" : "Leaving";
  return `${last} ends this game. To finish it later, just close the page.`;
}
