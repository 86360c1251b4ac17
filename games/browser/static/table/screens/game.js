// The table in play. It draws the view that it is given and sends what the player picks.

import { randomHex } from "../api.js";
import { button, fill, h } from "../draw/dom.js";
import { createFelt } from "../draw/felt.js";
import { describe } from "../draw/words.js";
import { createDock } from "../play/dock.js";
import { isPointing, keepingFocus } from "../play/focus.js";
import { createHand } from "../play/hand.js";
import { openGame } from "../play/line.js";
import { createPacer } from "../play/pacer.js";
import { createPrompt, hintSentence, isMyTurn } from "../play/prompt.js";
import { createSidebar } from "../play/sidebar.js";
import { explainClosed } from "../play/waiting.js";
import { restInbox } from "../shell/inbox.js";
import { announce, attempt, confirmed, notify, report } from "../shell/notices.js";
import { api } from "../shell/session.js";
import { heading, note } from "../shell/widgets.js";

export function gameScreen(root, { id, signal, fail }) {
  let view = null; // the one on show, which the pacer may keep a moment behind the server
  let sent = null; // the move last sent, and the hint last fetched; each names its turn
  let hint = null;
  let inAClub = false;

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

  async function fetchHint() {
    hint = { turn: view.turn.number, reason: "The expert is thinking…" };
    draw();
    hint = (await game.hint().catch(report)) ?? null;
    if (hint) announce(hintSentence(hint));
    draw();
  }

  const hand = createHand((card) => move({ card }, (seen) => game.play(seen, card)));
  const dock = createDock({
    signal,
    onBid: (bid) => move({ bid }, (seen) => game.bid(seen, bid)),
    onLook: attempt(() => game.look(view)),
    onRematch: attempt(async () => (location.hash = `#/game/${(await game.rematch()).id}`)),
  });
  const prompt = createPrompt({ signal, onResume: attempt(() => game.resume()) });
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
  const felt = createFelt(dock.element, hand.element);

  const sort = button("Sort", () => announce(`Sorted by ${game.toggleSort()}.`));
  const fast = button(
    "Fast",
    attempt(() => game.togglePace()),
  );
  const askHint = button("Hint", attempt(fetchHint));
  const tools = h("div", { class: "tools" }, sort, fast, askHint);
  const bar = h("div", { class: "bar" }, prompt.element, tools);
  const table = [h("div", { class: "table" }, felt.element, bar), sidebar.element];

  function draw() {
    if (!view || signal.aborted) return;
    const current = (made) => (made && made.turn === view.turn?.number ? made : null);
    const local = { sent: current(sent), hint: current(hint) };
    const drawAll = () => {
      felt.draw(view);
      for (const part of [hand, dock, prompt, sidebar]) part.draw(view, local);
      tools.hidden = !view.you || view.status !== "active";
      fast.setAttribute("aria-pressed", view.pace !== "normal");
      askHint.disabled = !isMyTurn(view) || !view.you.cards;
    };
    const next = () =>
      (!isPointing() && root.querySelector("[data-first], .hand :enabled")) || hand.element;
    keepingFocus(root, drawAll, next);
    // An invite cannot come without a club, and is no use in the middle of a Duo game.
    restInbox(view.status === "active" && (!inAClub || view.mode === "duo"));
  }

  function show(next, events) {
    const closed = view?.invite && !next.invite && next.status === "waiting" && view.you;
    if (closed) explainClosed(view.invite, signal).catch(report);
    if (!view) loading.replaceWith(...table);
    view = next;
    const news = events.map((event) => describe(event, view)).filter(Boolean);
    if (news.length) announce(news.join(" "));
    draw();
  }

  const loading = note("Finding your table…");
  fill(root, heading("The table", { class: "spoken" }), loading);
  const game = openGame(id, { signal, onView: createPacer(show, signal), onRefused: fail });
  api.get("/clubs?limit=1", { signal }).then((clubs) => {
    inAClub = clubs.results.length > 0;
    draw();
  }, report);
}

function leavingQuestion({ mode, status }) {
  if (mode === "duo" && status === "active")
    return "A bot will take your seat for the rest of the game.";
  return "Leaving ends this game. To finish it later, just close the page.";
}
