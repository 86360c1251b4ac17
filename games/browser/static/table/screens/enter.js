// Where the operator's app sends a player, with a token that its backend got for them.

import { SpadesClient } from "../api.js";
import { confirmed } from "../shell/notices.js";
import { api, checked, session, setPlayer } from "../shell/session.js";

export async function enterScreen(root, { query }) {
  const [token, game] = [query.get("token"), query.get("game")];
  history.replaceState(null, "", "#/"); // so that the token is not kept in the browser's history
  const player = await new SpadesClient({ token }).get("/me");
  await checked;
  // Anyone can make such a link, so it replaces nobody unasked.
  const other = session.player && session.player.id !== player.id && session.player;
  const lost = other?.guest ? ", and leaves that guest behind for good" : "";
  const question = `This signs you in as ${player.display_name} in place of ${other?.display_name}${lost}.`;
  if (!other || (await confirmed(question, "Sign in anyway"))) {
    api.token = token;
    setPlayer(player);
    if (game) history.replaceState(null, "", `#/game/${encodeURIComponent(game)}`);
  }
  dispatchEvent(new Event("hashchange"));
}
