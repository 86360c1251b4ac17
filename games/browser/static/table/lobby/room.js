// A table by code before its deal: who sits where, and the host's controls.

import { button, h, redraw } from "../draw/dom.js";
import { atEachPlace, placeOf } from "../draw/felt.js";
import { rulesSentence } from "../draw/table-rules.js";
import { SEATS, capital, nameAmong, peopleAt, turnClock } from "../draw/words.js";
import { knownPlayers } from "../people/known.js";
import { profileButton } from "../people/profile.js";
import { whyUnrated } from "../play/rating.js";
import { countdown } from "../shell/countdown.js";
import { openDialog } from "../shell/dialog.js";
import { attempt } from "../shell/notices.js";
import { isMe } from "../shell/own-seat.js";
import { api } from "../shell/session.js";
import { form, labelled, note, select } from "../shell/widgets.js";
import { createLock, removePlayer } from "./hosting.js";
import { shareTable } from "./share.js";

export const isGathering = ({ mode, status }) => mode === "table" && status === "waiting";

export function createRoom({ id, signal, onSay, onLeave }) {
  const path = `/games/${id}`;
  const post = (route, body) => api.post(route, body, { repeatable: true, signal });
  const chairs = atEachPlace("chair", { role: "group" });
  const [share, terms] = [h("div"), note()];
  const next = h("p", { class: "next", role: "status" });
  const deal = attempt(() => post(`${path}/start`));
  const start = button("Start", deal, { class: "primary" });
  const [say, leave] = [button("Say", onSay), button("Leave table", onLeave)];
  const lock = createLock(id);
  const controls = h("div", { class: "row" }, start, say, lock.element, leave);
  const element = h(
    "div",
    { class: "room" },
    share,
    h("div", { class: "chairs baize" }, Object.values(chairs)),
    h("div", { class: "stack" }, controls, next, terms),
  );

  const sit = attempt((seat) => post(`${path}/sit`, { seat }));
  const cancel = attempt((invite) => post(`/invites/${invite.id}/cancel`));
  const inviteTo = attempt(async (view, seat) => {
    const here = peopleAt(view).map((player) => player.id);
    const choices = (await knownPlayers({ signal })).filter(([each]) => !here.includes(each));
    const menu = labelled("Player", select(choices, null, { name: "player" }));
    const send = form("Send invite", menu, async (body) => {
      await api.create(`${path}/invites`, { ...body, seat });
      dialog.close();
    });
    const nobody = note("Nobody else shares a club or a past game with you. Send the link instead.");
    const title = `Invite to ${capital(seat)}`;
    const dialog = openDialog(title, h("h2", null, title), choices.length ? send : nobody);
  });

  /** Who has a seat, and what this player can do about it. */
  function occupant(view, seat) {
    const { player } = view.seats[seat];
    const invite = view.invites.find((each) => each.seat === seat);
    const act = (words, action) => button(words, action, { "data-key": words });
    const hosting = isMe(view.host);
    if (player) {
      const name = nameAmong(player, peopleAt(view));
      const removal = hosting && !isMe(player) && act("Remove", () => removePlayer(id, player, name));
      return [profileButton(player, name, { game: id, signal }), removal];
    }
    if (invite) {
      const clock = countdown(invite.expires_at, "Time left to answer");
      const name = h("bdi", null, nameAmong(invite.player, peopleAt(view)));
      return [name, [clock, isMe(invite.host) && act("Cancel", () => cancel(invite))]];
    }
    const move = view.you && act("Sit here", () => sit(seat));
    return ["Empty seat", [move, hosting && act("Invite", () => inviteTo(view, seat))]];
  }

  function drawChair(view, seat, said) {
    const [chair, { player }] = [chairs[placeOf(view, seat)], view.seats[seat]];
    const roles = [
      capital(seat),
      isMe(player) && "you",
      view.you && placeOf(view, seat) === "top" && "partner",
      player && player.id === view.host?.id && "host",
      view.invites.some((each) => each.seat === seat) && "invited",
    ].filter(Boolean);
    chair.ariaLabel = capital(seat);
    chair.dataset.said = said ?? "";
    redraw(chair, [roles, player, peopleAt(view), view.host], () => {
      const [name, controls] = occupant(view, seat);
      return [
        h("small", null, roles.join(", ")),
        h("strong", null, name),
        h("div", { class: "row" }, controls),
      ];
    });
  }

  function draw(view, { said }) {
    for (const seat of SEATS) drawChair(view, seat, said[seat]);
    redraw(share, [view.code], () => view.code && shareTable(view.code));
    lock.draw(view);
    start.hidden = !isMe(view.host);
    say.hidden = leave.hidden = !view.you;
    say.disabled = SEATS.filter((seat) => view.seats[seat].player).length < 2;
    const starter = isMe(view.host) ? "you start" : "the host starts";
    const when = `Play begins when four people sit, or when ${starter} it with bots in the empty seats.`;
    const words = [whyUnrated(view), view.locked && "The table is locked.", when].filter(Boolean);
    redraw(next, words, () => words.join(" "));
    const facts = [turnClock(view.turn_seconds), `${capital(view.bot_level)} bots`];
    facts.push(view.hints ? "Hints allowed" : "No hints", rulesSentence(view.rules));
    redraw(terms, facts, () => facts.join(" · "));
  }
  return { element, draw };
}
