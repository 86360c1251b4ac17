// The table in play. It draws the view that it is given and sends what the player picks.

import { randomHex } from "../api.js";
import { fill, h } from "../draw/dom.js";
import { createFelt } from "../draw/felt.js";
import { createTrumps } from "../draw/trumps.js";
import { describe } from "../draw/words.js";
import { createRoom, isGathering } from "../lobby/room.js";
import { openProfile } from "../people/profile.js";
import { createDock } from "../play/dock.js";
import { USABLE, arrowsLeadBack, isPointing, keepingFocus } from "../play/focus.js";
import { createHand } from "../play/hand.js";
import { createHints } from "../play/hints.js";
import { leavingQuestion } from "../play/leaving.js";
import { openGame } from "../play/line.js";
import { newsOf } from "../play/news.js";
import { createPacer } from "../play/pacer.js";
import { createPassing, passToMe } from "../play/passing.js";
import { createPhrases } from "../play/phrases.js";
import { createPrompt } from "../play/prompt.js";
import { ratingOutcome } from "../play/rating.js";
import { claimIn, concedingQuestion, createClaim, withoutPlayout } from "../play/shortcuts.js";
import { createSidebar } from "../play/sidebar.js";
import { createTools } from "../play/tools.js";
import { whyNot } from "../play/why-not.js";
import { from } from "../shell/features.js";
import { announce, attempt, confirmed, notify, report } from "../shell/notices.js";
import { heading, note } from "../shell/widgets.js";

const WENT_BACK = "The server lost the latest moves, so the game has gone back to an earlier point.";

/**
 * Every part of the table remembers something, so after a reset they are all made anew.
 * With `visit.coach` it is a lesson: see `createCoach` in the practice feature.
 */
export function gameScreen(root, visit) {
  const life = new AbortController();
  visit.signal.addEventListener("abort", () => life.abort(), { signal: life.signal });
  function onReset({ version }) {
    life.abort();
    if (version) notify(WENT_BACK, "warning");
    gameScreen(root, visit);
  }
  showTable(root, { ...visit, signal: life.signal, onReset });
}

function showTable(root, { id, signal, fail, onReset, coach }) {
  let view = null; // the one on show, which the pacer may keep a moment behind the server
  let sent = null; // the move last sent, with its turn, and its answer's revision once that has come
  let refused = null; // why the player's last choice was not sent, and at which turn

  // A view as new as the move's answer, and still at its turn, means that the move was lost.
  const onItsWay = () => sent && sent.turn === view.turn?.number && !(view.revision >= sent.revision);

  /** Whether a card or a bid can be sent. If not, the player is told why. */
  function allows(choice) {
    if (onItsWay()) return false;
    const why = whyNot(view, choice) ?? coach?.objection(view, choice);
    refused = why && { why, turn: view.turn?.number };
    if (why) {
      announce(why);
      draw();
    }
    return !why;
  }

  async function move(details, send) {
    const mine = (sent = { ...details, turn: view.turn.number });
    const request = send(view);
    draw();
    try {
      mine.revision = await request;
    } catch (error) {
      report(error);
      sent = null;
    }
    if (!sent || view.turn?.number === mine.turn) draw();
  }

  const hints = createHints({ signal, fetchHint: (how) => game.hint(how), onChange: draw });
  const passing = createPassing({
    onPass: (cards) => move({ cards }, (seen) => game.pass(seen, cards)),
    onChange: draw,
  });
  const hand = createHand((card) => {
    if (!allows({ card })) return;
    if (view.you.pass_count) passing.toggle(card);
    else move({ card }, (seen) => game.play(seen, card));
  });
  const claim = createClaim(() => move({}, game.claim));
  hand.element.addEventListener("keydown", passing.tabToSend);
  const dock = createDock({
    signal,
    passing,
    onBid: (bid) => allows({ bid }) && move({ bid }, (seen) => game.bid(seen, bid)),
    onLook: attempt(() => game.look(view)),
    onRematch: attempt(async () => (location.hash = `#/game/${(await game.rematch()).id}`)),
  });
  const prompt = createPrompt({ signal, onOptions: () => sidebar.showOptions() });
  const phrases = createPhrases({ signal, onSay: (phrase) => game.say(phrase), onChange: draw });
  const tools = createTools({
    id,
    onSort() {
      game.toggleSort();
      announce(`Sorted by ${game.sortedBy()}.`);
      draw();
    },
    onPace: attempt(() => game.togglePace()),
    onHint() {
      refused = null;
      hints.ask(view.turn.number);
      draw();
    },
    onSay: phrases.open,
    onResume: attempt(() => game.resume()),
  });
  const onLeave = attempt(async () => {
    if (!(await confirmed(leavingQuestion(view), "Leave for good"))) return;
    const seat = view.you?.seat;
    const left = await game.leave();
    if (left.rated && seat) notify(ratingOutcome(left, seat), "warning");
    location.hash = from("after leaving", view)[0] ?? "#/";
  });
  const sidebar = createSidebar({
    id,
    signal,
    onCut: attempt(async () => {
      await game.cut(view, randomHex(16));
      notify("You have cut the next deal.");
    }),
    onConcede: attempt(async () => {
      const seen = view;
      if (await confirmed(concedingQuestion(seen), "Concede the game")) await game.concede(seen);
    }),
    onLeave,
  });
  const room = createRoom({ id, signal, onSay: phrases.open, onLeave });
  const trumps = createTrumps();
  const felt = createFelt({
    extras: [hand.element, dock.element, claim.element, trumps.element],
    onName: attempt((player, name) => openProfile(player, name, { game: id, signal })),
  });
  const bar = coach?.element ?? h("div", { class: "bar" }, prompt.elements, tools.element);
  const table = [h("div", { class: "table" }, felt.element, bar), !coach && sidebar.element];
  const parts = [hand, claim, trumps, dock, ...(coach ? [coach] : [prompt, tools, sidebar])];

  function draw() {
    if (!view || signal.aborted) return;
    if (isGathering(view)) return room.draw(view, phrases);
    const [turn, events] = [view.turn?.number, game.recentEvents()];
    const local = {
      sent: onItsWay() ? sent : null,
      hint: hints.at(turn),
      chosen: passing.at(turn),
      received: passToMe(view, events),
      news: newsOf(view, events),
      refusal: refused && refused.turn === turn ? refused.why : null,
      sortedBy: game.sortedBy(),
    };
    const drawAll = () => {
      felt.draw(view, {}, phrases.said);
      for (const part of parts) part.draw(view, local);
    };
    const next = () =>
      (!isPointing() && root.querySelector(`[data-first], .hand ${USABLE}`)) || hand.element;
    keepingFocus(root, drawAll, next);
  }

  function show(next, events) {
    if (view && coach?.isDone(view)) return;
    if (!view || isGathering(view) !== isGathering(next)) {
      fill(root, title, isGathering(next) ? room.element : table);
      scrollTo(0, 0);
    }
    view = next;
    const claimed = claimIn(events, view);
    if (claimed) notify(claimed);
    const heard = phrases.hear(view, withoutPlayout(events));
    const news = heard.map((event) => describe(event, view)).filter(Boolean);
    if (news.length) announce(news.join(" "));
    draw();
  }

  function onRefused(error) {
    const unseated = error.status === 404 && view?.you && isGathering(view);
    fail(unseated ? new Error("The host removed you from this table, or you left it.") : error);
  }

  const title = heading(coach?.title ?? "The table", { class: "spoken" });
  fill(root, title, note("Finding your table…"));
  const onView = createPacer(show, signal);
  const game = openGame(id, { signal, onView, onEarlierEvents: draw, onReset, onRefused });
  arrowsLeadBack(felt.element, signal);
}
