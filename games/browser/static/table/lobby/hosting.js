// What a host can do about who comes, before the deal and after it.

import { button } from "../draw/dom.js";
import { attempt, confirmed } from "../shell/notices.js";
import { isMe } from "../shell/own-seat.js";
import { api } from "../shell/session.js";

export const isHosting = (view) => Boolean(view.code) && isMe(view.host);

export const removePlayer = attempt(async (gameId, player, name) => {
  if (!(await confirmed(`Remove ${name}? They cannot join again.`, "Remove for good"))) return;
  await api.delete(`/games/${gameId}/players/${player.id}`, { repeatable: true });
});

export function createLock(gameId) {
  let locked = false;
  const toggle = attempt(() => api.patch(`/games/${gameId}`, { locked: !locked }));
  const element = button("Lock", toggle, { title: "A locked table takes nobody new by its code" });

  function draw(view) {
    ({ locked } = view);
    element.hidden = !isHosting(view);
    element.textContent = locked ? "Unlock" : "Lock";
  }
  return { element, draw };
}
