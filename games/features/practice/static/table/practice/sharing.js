// A link that deals the same cards to whoever follows it. The deal is all in the link.

import { button, fill, h } from "../draw/dom.js";
import { OPTIONS } from "../draw/table-rules.js";
import { SEATS, capital, nearSeat } from "../draw/words.js";
import { copyable } from "../lobby/share.js";
import { openDialog } from "../shell/dialog.js";
import { attempt } from "../shell/notices.js";
import { api, ensurePlayer } from "../shell/session.js";
import { heading, note } from "../shell/widgets.js";
import { dealFrom, dealText } from "./deals.js";

const DAMAGED = "This link is not whole. Ask for it again.";

/** For the panel that looks back at a scored hand. `chosen()` gives the `view` and the `hand`. */
export function createShare(chosen) {
  const share = attempt(async () => {
    const link = await linkTo(chosen());
    const about = note("Whoever opens this plays your cards against the bots, as practice.");
    const title = "Share this deal";
    openDialog(title, h("h2", null, title), about, h("div", { class: "share" }, copyable("link", link, "Deal")));
  });
  const element = button("Share this deal", share);
  // Others may have yet to play a tournament's deal.
  return { element, draw: (view) => (element.hidden = Boolean(view.tournament)) };
}

async function linkTo({ view, hand }) {
  const after = view.scoresheet[hand - 1].dealt_seq;
  const then = await api.get(`/games/${view.id}/replay`, { query: { version: after } });
  const hands = then.hands ?? (await handsAsPlayed(view.id, after));
  // Turned, so that the sharer's seat is South.
  const turned = (seat) => SEATS[(SEATS.indexOf(seat) + SEATS.length - SEATS.indexOf(nearSeat(view))) % SEATS.length];
  const cards = dealText(Object.fromEntries(SEATS.map((seat) => [turned(seat), hands[seat].toSorted()])));
  const chosen = OPTIONS.filter(({ name, subject, default: usual }) => subject !== "ending" && view.rules[name] !== usual);
  const rules = chosen.map(({ name }) => [name, view.rules[name]]);
  const query = new URLSearchParams([["dealer", turned(then.dealer)], ...rules, ["cards", cards]]);
  return new URL(`#/deal?${query}`, location.href).href;
}

/** While a game goes on, its replay has no hands. The opponents' pass stays as they played it. */
async function handsAsPlayed(id, after) {
  const { results } = await api.get(`/games/${id}/events`, { query: { after, limit: 1000 } });
  const events = results.slice(0, results.findIndex(({ type }) => type === "hand_scored"));
  const hands = Object.fromEntries(SEATS.map((seat) => [seat, []]));
  for (const { type, data } of events.toReversed()) {
    if (type === "card_played") hands[data.seat].push(data.card);
    if (type === "cards_passed" && data.cards) {
      hands[data.to] = hands[data.to].filter((card) => !data.cards.includes(card));
      hands[data.seat].push(...data.cards);
    }
  }
  return hands;
}

export function dealScreen(root, { query }) {
  const [deal, dealer] = [dealFrom(query.get("cards") ?? ""), query.get("dealer") ?? "east"];
  const cards = Object.values(deal).flat();
  const whole = cards.length === 52 && cards.every((card) => /^([2-9TJQKA][SHCD]|[BL]J)$/.test(card));
  if (!whole || !SEATS.includes(dealer)) throw new Error(DAMAGED);
  const read = (text) => (/^(true|false|-?\d+)$/.test(text) ? JSON.parse(text) : text);
  const rules = OPTIONS.filter(({ name }) => query.has(name)).map(({ name }) => [name, read(query.get(name))]);
  const play = attempt(async () => {
    await ensurePlayer();
    const asked = { mode: "practice", deals: [deal], dealer, rules: { ...Object.fromEntries(rules), max_hands: 1 } };
    const view = await api.create("/games", asked).catch((error) => {
      throw error.status === 400 ? Object.assign(error, { errors: [], message: DAMAGED }) : error;
    });
    location.hash = `#/game/${view.id}`;
  });
  const about = note(`Somebody has sent you a hand to try. You hold their cards, ${capital(dealer)} deals, and bots play the other seats.`);
  fill(root, heading("A shared deal"), h("div", { class: "panel" }, about, button("Play this deal", play, { class: "primary" })));
}
