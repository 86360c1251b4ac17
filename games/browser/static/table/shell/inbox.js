// Invites as they arrive, shown above whatever screen is open.

import { button, h } from "../draw/dom.js";
import { playerName, rulesSummary } from "../draw/words.js";
import { countdown, secondsUntil } from "./countdown.js";
import { announce, attempt, notify, report } from "./notices.js";
import { api, session } from "./session.js";
import { keepStream } from "./streams.js";

const ENDINGS = { cancelled: "was withdrawn", expired: "has expired" };

const element = document.getElementById("invites");
const shown = new Map();
let resting = false;
let { token } = api;

const stream = keepStream({
  wanted: () => Boolean(api.token) && !resting,
  open(signal) {
    const onMessage = (name, data) => name === "invite" && receive(data);
    api.follow("/me/stream", { signal, onMessage, onOpen: recheck }).catch(report);
  },
});

/** Give up the stream while no invite is expected, or take it back. */
export function restInbox(rest) {
  resting = rest;
  stream.refresh();
}

session.addEventListener("change", () => {
  if (token === api.token) return;
  token = api.token;
  [...shown.keys()].forEach(remove);
  stream.restart();
});

function receive(invite) {
  if (invite.player.id !== session.player?.id) return;
  const host = playerName(invite.host);
  if (invite.status !== "pending") {
    const ending = shown.has(invite.id) && ENDINGS[invite.status];
    if (ending) notify(`The invite from ${host} ${ending}.`);
    remove(invite.id);
  } else if (!shown.has(invite.id)) {
    const expire = () => receive({ ...invite, status: "expired" });
    const timer = setTimeout(expire, secondsUntil(invite.expires_at) * 1000);
    shown.set(invite.id, { timer, card: element.appendChild(inviteCard(invite, host)) });
    announce(`${host} invites you to play. The invite is at the top of the page.`);
  }
}

/** A new stream starts with what is pending, and says nothing of what closed in the gap. */
function recheck() {
  for (const id of shown.keys()) api.get(`/invites/${id}`).then(receive, report);
}

function remove(id) {
  const { card, timer } = shown.get(id) ?? {};
  clearTimeout(timer);
  if (card?.contains(document.activeElement)) document.querySelector("main h1")?.focus();
  card?.remove();
  shown.delete(id);
}

function inviteCard(invite, host) {
  const answer = (route) =>
    attempt(async () => {
      await api.post(`/invites/${invite.id}/${route}`, {}, { repeatable: true });
      remove(invite.id);
      if (route === "accept") location.hash = `#/game/${invite.game}`;
    });
  const terms = `${rulesSummary(invite.rules)}, ${invite.turn_seconds} seconds a turn`;
  return h(
    "div",
    { class: "invite", role: "group", "aria-label": `Invite from ${host}` },
    h(
      "p",
      null,
      h("strong", null, h("bdi", null, host), " invites you to be their partner"),
      h("small", null, h("bdi", null, invite.club.name), ` · ${terms}`),
    ),
    countdown(invite.expires_at, "Time left to answer"),
    button("Accept", answer("accept"), { class: "primary" }),
    button("Decline", answer("decline")),
  );
}
