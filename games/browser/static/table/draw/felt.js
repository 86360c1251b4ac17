// The table itself: four seats, the trick and the teams' tallies. Play and replay both draw it.

import { avatarOf } from "./avatar.js";
import { cardBack, cardFace } from "./cards.js";
import { button, h, redraw, spoken } from "./dom.js";
import {
  SEATS,
  bidName,
  capital,
  count,
  nearSeat,
  peopleAt,
  playerName,
  seatName,
  tagAmong,
  teamName,
  teamsFrom,
} from "./words.js";

const PLACES = ["bottom", "left", "top", "right"];

/** Where a seat is drawn: the viewer at the bottom, and play clockwise from there. */
export function placeOf(view, seat) {
  const steps = SEATS.indexOf(seat) - SEATS.indexOf(nearSeat(view));
  return PLACES[(steps + SEATS.length) % SEATS.length];
}

/** An element of class `kind` for each place, by place. */
export function atEachPlace(kind, attributes) {
  const element = (place) => h("div", { class: `${kind} ${place}`, ...attributes });
  return Object.fromEntries(PLACES.map((place) => [place, element(place)]));
}

/** `extras` are more elements to lay on the felt. `onName(player, name)` hears of a press on a name. */
export function createFelt({ extras = [], onName = null } = {}) {
  const tallies = ["ours", "theirs"].map((side) => h("div", { class: `tally ${side}` }));
  const seats = atEachPlace("seat", { role: "group" });
  const spots = atEachPlace("spot");
  const trick = h("div", { class: "trick", role: "group", "aria-label": "Trick" });
  trick.append(...Object.values(spots));
  const element = h("div", { class: "felt baize" }, tallies, Object.values(seats), trick, extras);

  /** `hands` maps seats to cards to lay face up, and `said` to what they are saying. */
  function draw(view, hands = {}, said = {}) {
    teamsFrom(nearSeat(view)).forEach((team, index) => drawTally(tallies[index], view, team));
    for (const seat of SEATS) {
      const place = placeOf(view, seat);
      drawSeat(seats[place], view, seat, hands[seat], said[seat], onName);
      drawSpot(spots[place], view, seat);
    }
    trick.dataset.taker = view.taker ? placeOf(view, view.taker) : "";
    trick.classList.toggle("swept", Boolean(view.swept));
  }
  return { element, draw };
}

function drawTally(element, view, team) {
  const { score, bags, contract: bid, contract_tricks: took } = view.teams[team];
  const progress = view.phase === "playing" && (bid ? `bid ${bid}, took ${took}` : "both bid nil");
  const name = teamName(view, team);
  redraw(element, [name, score, bags, progress], () => [
    h("span", { class: "team" }, name),
    h("strong", null, score),
    h("span", { class: "bags" }, count(bags, "bag")),
    h("span", { class: "progress" }, progress),
  ]);
}

function drawSeat(element, view, seat, cards, saying, onName) {
  const state = view.seats[seat];
  const [dealer, toMove] = [view.dealer === seat, view.turn?.seat === seat];
  const mine = view.you?.seat === seat;
  const partner = view.you && placeOf(view, seat) === "top";
  const absence = (state.left && "Left") || (state.away && "Away");
  const tag = (state.reserved_for && "Reserved") || absence || (partner && "Partner");
  const name = seatName(view, seat);
  const named = { class: "name", title: name };
  element.setAttribute("aria-label", capital(seat));
  element.classList.toggle("to-move", toMove);
  element.classList.toggle("taker", view.taker === seat);
  element.classList.toggle("open", Boolean(cards));
  element.classList.toggle("mine", mine);
  redraw(element, [state, dealer, toMove, cards, seat, tag, name, saying], () => [
    h(
      "div",
      { class: "plate" },
      onName && !mine && state.player?.display_name
        ? button(nameParts(view, seat), () => onName(state.player, name), { ...named, "data-key": "name" })
        : h("span", named, nameParts(view, seat)),
      saying && h("span", { class: "bubble" }, saying),
      h(
        "span",
        { class: "figures" },
        bidFigure(state.bid),
        figure("Tricks", state.tricks_won),
        figure("Cards", state.card_count),
      ),
      dealer && h("span", { class: "dealer" }, "Dealer"),
      tag && h("span", { class: `tag ${tag.toLowerCase()}-tag` }, tag),
      toMove && spoken("To move"),
    ),
    cards
      ? h(
          "div",
          { class: "shown" },
          cards.map((card) => cardFace(card, view.trumps)),
        )
      : h("div", { class: "held" }, Array.from({ length: state.card_count }, cardBack)),
  ]);
}

/** Apart, so that a long name is cut short and its tag is not. */
function nameParts(view, seat) {
  const { player } = view.seats[seat];
  const tag = player && tagAmong(player, peopleAt(view));
  const name = player ? playerName(player) : seatName(view, seat);
  return [avatarOf(player), h("bdi", null, name), tag && h("small", null, ` ${tag}`)];
}

/** "Blind Nil" is too wide for a value, so its first word is the label. */
function bidFigure(bid) {
  return bid?.blind ? figure("Blind", "Nil") : figure("Bid", bid ? bidName(bid) : "–");
}

function figure(label, value) {
  return h("span", { class: "figure" }, h("small", null, `${label} `), h("b", null, value), " ");
}

function drawSpot(element, view, seat) {
  const order = view.trick.findIndex((play) => play.seat === seat);
  const card = view.trick[order]?.card;
  element.dataset.order = order;
  element.classList.toggle("best", view.taker === seat);
  redraw(element, [card ?? null], () => {
    const verb = order === 0 ? "led" : "played";
    return card && [spoken(`${seatName(view, seat)} ${verb}`), cardFace(card, view.trumps)];
  });
}
