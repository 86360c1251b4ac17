// A Duo table with an empty seat: the open invite, or whom to invite.

import { button, h, redraw } from "../draw/dom.js";
import { nameAmong, playerName } from "../draw/words.js";
import { countdown } from "../shell/countdown.js";
import { attempt, report } from "../shell/notices.js";
import { poll } from "../shell/poll.js";
import { api, session } from "../shell/session.js";
import { form, labelled, select } from "../shell/widgets.js";

export function waitingPanel(view, signal) {
  if (!view.you) return h("p", null, "This table is waiting for a partner.");
  return view.invite ? openInvite(view.invite) : partnerPicker(view, signal);
}

function openInvite(invite) {
  const cancel = attempt(() => api.post(`/invites/${invite.id}/cancel`, {}, { repeatable: true }));
  const clock = countdown(invite.expires_at, "Time left to answer");
  return [
    h("p", null, "Waiting for ", h("bdi", null, playerName(invite.player)), " to accept"),
    h("div", { class: "row" }, clock, button("Cancel invite", cancel)),
  ];
}

/** The menu opens on whoever was last asked to this table, and gains members as they join. */
function partnerPicker(view, signal) {
  const place = h("div");

  async function lastAsked() {
    const { results } = await api.page("/invites", { signal });
    return results.find(({ game }) => game === view.id)?.player.id;
  }

  async function refresh() {
    const members = await api.all(`/clubs/${view.club}/members`, { signal });
    const chosen = place.querySelector("select")?.value ?? (await lastAsked());
    const others = members.map(({ player }) => player).filter(({ id }) => id !== session.player.id);
    redraw(place, others, () =>
      others.length ? inviteForm(view, others, chosen) : "Nobody else is in this club yet.",
    );
  }

  const closed = new AbortController();
  signal.addEventListener("abort", () => closed.abort(), { signal: closed.signal });
  const whileShown = async () => (place.isConnected ? refresh() : closed.abort());
  refresh().then(() => poll(whileShown, { signal: closed.signal }), report);
  return place;
}

function inviteForm(view, players, chosen) {
  const choices = players.map((player) => [player.id, nameAmong(player, players)]);
  const partner = labelled("Partner", select(choices, chosen, { name: "player" }));
  return form("Invite", partner, (body) => api.create(`/games/${view.id}/invites`, body));
}
