// A Duo table with an empty seat: the open invite, or whom to invite.

import { button, fill, h } from "../draw/dom.js";
import { playerName } from "../draw/words.js";
import { countdown } from "../shell/countdown.js";
import { attempt, notify, report } from "../shell/notices.js";
import { api, session } from "../shell/session.js";
import { form, labelled, select } from "../shell/widgets.js";

const ENDINGS = { declined: "declined your invite", expired: "did not answer in time" };

export function waitingPanel(view, signal) {
  if (!view.you) return h("p", null, "This table is waiting for a partner.");
  if (view.invite) return openInvite(view.invite);
  const place = h("div");
  api.all(`/clubs/${view.club}/members`, { signal }).then((members) => {
    const others = members.map(({ player }) => player).filter(({ id }) => id !== session.player.id);
    fill(place, others.length ? inviteForm(view, others) : "Nobody else is in this club yet.");
  }, report);
  return place;
}

/** An invite that closes only vanishes from the view, so ask what became of it. */
export async function explainClosed(invite, signal) {
  const { status, player } = await api.get(`/invites/${invite.id}`, { signal });
  if (status in ENDINGS) notify(`${playerName(player)} ${ENDINGS[status]}.`);
}

function openInvite(invite) {
  const cancel = attempt(() => api.post(`/invites/${invite.id}/cancel`, {}, { repeatable: true }));
  const clock = countdown(invite.expires_at, "Time left to answer");
  return [
    h("p", null, "Waiting for ", h("bdi", null, playerName(invite.player)), " to accept"),
    h("div", { class: "row" }, clock, button("Cancel invite", cancel)),
  ];
}

function inviteForm(view, players) {
  const choices = players.map((player) => [player.id, playerName(player)]);
  const partner = labelled("Partner", select(choices, null, { name: "player" }));
  return form("Invite", partner, (body) => api.post(`/games/${view.id}/invites`, body));
}
