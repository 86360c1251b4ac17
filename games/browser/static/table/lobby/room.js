// A table before its deal: who sits where, and the host's controls or the call to be ready.

import { button, h, redraw } from "../draw/dom.js";
import { atEachPlace, placeOf } from "../draw/felt.js";
import { rulesSentence } from "../draw/table-rules.js";
import { SEATS, capital, nameAmong, peopleAt, seatName, turnClock } from "../draw/words.js";
import { knownPlayers } from "../people/known.js";
import { profileButton } from "../people/profile.js";
import { whyUnrated } from "../play/rating.js";
import { countdown } from "../shell/countdown.js";
import { openDialog } from "../shell/dialog.js";
import { from } from "../shell/features.js";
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
  const [share, clock, terms] = [h("div"), h("span", { class: "ready-by" }), note()];
  const next = h("p", { class: "next", role: "status" });
  const deal = attempt(() => post(`${path}/start`));
  const start = button("Start", deal, { class: "primary" });
  const [say, leave] = [button("Say", onSay), button("Leave table", onLeave)];
  const lock = createLock(id);
  const ready = button("Ready", attempt(() => post(`${path}/ready`)), { class: "primary" });
  const controls = h("div", { class: "row" }, ready, clock, start, say, lock.element, leave);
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
    const nobody = note("You have no friend, clubmate or past tablemate to ask. Send the link instead.");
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
      const mark = view.arranged && readyMark(view.seats[seat].ready);
      return [profileButton(player, name, { game: id, signal }), mark || removal];
    }
    if (view.arranged) return [seatName(view, seat), readyMark(true)];
    if (invite) {
      const left = countdown(invite.expires_at, "Time left to answer");
      const name = h("bdi", null, nameAmong(invite.player, peopleAt(view)));
      return [name, [left, isMe(invite.host) && act("Cancel", () => cancel(invite))]];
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
    redraw(chair, [roles, view.seats[seat], peopleAt(view), view.host], () => {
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
    ready.hidden = !view.you || view.seats[view.you.seat].ready !== false;
    const words = [whyUnrated(view), view.locked && "The table is locked.", whenPlayBegins(view)];
    redraw(next, words, () => words.filter(Boolean).join(" "));
    redraw(clock, [view.ready_by], () => view.ready_by && countdown(view.ready_by, "Time left"));
    const facts = [turnClock(view.turn_seconds), `${capital(view.bot_level)} bots`];
    if (view.rated) facts.unshift("Rated");
    facts.push(view.hints ? "Hints allowed" : "No hints", rulesSentence(view.rules));
    redraw(terms, facts, () => facts.join(" · "));
  }
  return { element, draw };
}

const readyMark = (ready) =>
  h("span", { class: ready ? "ready" : "unready" }, ready ? "✓ Ready" : "Not ready yet");

function whenPlayBegins(view) {
  const { arranged, host } = view;
  const ifLate = from("if late", view)[0] ?? "If time runs out, the game is off.";
  if (arranged) return `Play begins once everyone is ready. ${ifLate}`;
  const starter = isMe(host) ? "you start" : "the host starts";
  return `Play begins when four people sit, or when ${starter} it with bots in the empty seats.`;
}
