// The player's own stream: invites to them, answers to theirs, new tables and their turns.

import { button, h } from "../draw/dom.js";
import { rulesSentence } from "../draw/table-rules.js";
import { capital, playerName, turnClock } from "../draw/words.js";
import { removeBanner, showBanner } from "./banners.js";
import { from } from "./features.js";
import { attempt, notify, report } from "./notices.js";
import { checkTable, forgetTables, recheckTables } from "./other-tables.js";
import { api, session } from "./session.js";
import { recall, remember } from "./storage.js";
import { keepStream } from "./streams.js";

const TO_GUEST = { cancelled: "was withdrawn", expired: "has expired" };
const TO_HOST = { declined: "declined your invite", expired: "did not answer in time" };

// The ids of open invites. Those sent are stored, as the answer may come while the page is closed.
const received = new Set();
let sent = new Set(recall("sent", []));
let { token } = api;
/** The messages of the latest connection, if it was only a look. */
let pending = new Set();

/** Fires `turn`, with the id of a game that waits for the player as its `detail`. */
export const inbox = new EventTarget();

const stream = keepStream({
  wanted: () => Boolean(api.token) && !session.suspension,
  // A host or one who queues is likely to wait in another tab, where the title calls them back.
  evenHidden: () => sent.size > 0 || from("waiting").length > 0,
  open(signal, heard) {
    const before = pending;
    pending = new Set();
    const onMessage = (name, data) => {
      const message = JSON.stringify([name, data]);
      // Each look starts with all that is pending, which is no news the second time.
      if (heard() && pending.add(message) && before.has(message)) return;
      if (name === "invite") receive(data);
      if (name === "your_turn") hearTurn(data.game);
      if (name === "table") checkTable(data.game);
      if (name === "reset") recheck();
      from("message", name, data);
    };
    api.follow("/me/stream", { signal, onMessage, onOpen: recheck }).catch(report);
  },
});

/** Call when the answer to "waiting" changes. */
export const refreshInbox = stream.refresh;

export function openInbox() {
  stream.refresh();
  session.addEventListener("change", () => {
    if (token === api.token) return;
    token = api.token;
    [...received].forEach(remove);
    sent = new Set();
    remember("sent", []);
    forgetTables();
    from("another player");
    stream.restart();
  });
}

/** A stream starts with what is pending, and says nothing of what closed or was lost before. */
function recheck() {
  for (const id of [...received, ...sent]) {
    api.get(`/invites/${id}`).then(receive, (error) => error.status === 404 && forget(id));
  }
  recheckTables();
}

function forget(id) {
  noteSent(id, false);
  remove(id);
}

function hearTurn(game) {
  checkTable(game);
  inbox.dispatchEvent(new CustomEvent("turn", { detail: game }));
}

function receive(invite) {
  if (invite.host.id === session.player?.id) tellHost(invite);
  if (invite.player.id === session.player?.id) tellGuest(invite);
}

function tellHost({ id, game, player, status }) {
  noteSent(id, status === "pending");
  if (status === "accepted") checkTable(game, playerName(player));
  if (status in TO_HOST) notify(`${playerName(player)} ${TO_HOST[status]}.`);
}

function noteSent(id, open) {
  if (open) sent.add(id);
  else sent.delete(id);
  remember("sent", [...sent]);
  stream.refresh();
}

function tellGuest(invite) {
  const { id, status } = invite;
  const host = playerName(invite.host);
  if (status !== "pending") {
    const ending = received.has(id) && TO_GUEST[status];
    if (ending) notify(`The invite from ${host} ${ending}.`);
    return remove(id);
  }
  const answer = (route) =>
    attempt(async () => {
      await api.post(`/invites/${id}/${route}`, {}, { repeatable: true });
      remove(id);
      if (route === "accept") location.hash = `#/game/${invite.game}`;
    });
  const terms = `${turnClock(invite.turn_seconds)} · ${rulesSentence(invite.rules)}`;
  received.add(id);
  showBanner(id, {
    name: `Invite from ${host}`,
    headline: [h("bdi", null, host), ` invites you to sit ${capital(invite.seat)}`],
    detail: [invite.club && [h("bdi", null, invite.club.name), " · "], terms],
    until: invite.expires_at,
    onTime: () => tellGuest({ ...invite, status: "expired" }),
    actions: [
      button("Accept", answer("accept"), { class: "primary" }),
      button("Decline", answer("decline")),
    ],
  });
}

function remove(id) {
  received.delete(id);
  removeBanner(id);
}
