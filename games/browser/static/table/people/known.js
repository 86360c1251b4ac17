// Whom the player knows, and whom they block.

import { nameAmong } from "../draw/words.js";
import { from } from "../shell/features.js";
import { isMe } from "../shell/own-seat.js";
import { api } from "../shell/session.js";

/** The player's friends, and the people of their latest games and clubs, as `[id, name]`. */
export async function knownPlayers(options) {
  const [games, clubs, ...friends] = await Promise.all([
    api.page("/games?limit=50", options),
    api.all("/clubs", options),
    ...from("known players", options),
  ]);
  const members = await Promise.all(clubs.map(({ id }) => api.all(`/clubs/${id}/members`, options)));
  const met = [
    ...friends.flat(),
    ...games.results.flatMap((game) => Object.values(game.players)),
    ...members.flat().map(({ player }) => player),
  ].filter((player) => player?.display_name && !isMe(player));
  const players = [...new Map(met.map((player) => [player.id, player])).values()];
  return players.map((player) => [player.id, nameAmong(player, players)]);
}

/** The ids of those whom the player blocks, as last heard from the server. */
export const blocked = new Set();

export async function loadBlocks(options) {
  const players = (await api.all("/me/blocks", options)).map(({ player }) => player);
  blocked.clear();
  for (const { id } of players) blocked.add(id);
  return players;
}

export async function setBlocked({ id }, on) {
  await api.request(on ? "PUT" : "DELETE", `/me/blocks/${id}`, { repeatable: true });
  if (on) blocked.add(id);
  else blocked.delete(id);
}
