// Who is playing in this browser, and the one API client that acts for them.

import { SpadesClient } from "../api.js";
import { notify, patiently, showConnection } from "./notices.js";
import { onChangeElsewhere, recall, remember } from "./storage.js";

const saved = recall("session");

export const api = new SpadesClient({
  token: saved?.token ?? null,
  onConnection: showConnection,
  onSignedOut() {
    setPlayer(null);
    notify("You have been signed out. Sign in again, or play as a new guest.", "warning");
  },
});

/** Fires `change` when the player, or their name, does. */
export const session = Object.assign(new EventTarget(), { player: saved?.player ?? null });

export function setPlayer(player) {
  if (!player) api.token = null;
  session.player = player;
  remember("session", player && { token: api.token, player });
  session.dispatchEvent(new Event("change"));
}

export async function signIn(route, body) {
  await checked;
  setPlayer(await patiently((options) => api.signIn(route, body, options)));
}

/** Become a guest, unless somebody is signed in. */
export async function ensurePlayer() {
  await checked;
  if (!session.player) await signIn("guest");
}

// The saved player is drawn at once. Meanwhile the server says whether the token still works.
export const checked = api.token && api.get("/me").then(setPlayer, () => {});

onChangeElsewhere("session", () => {
  const { token = null, player = null } = recall("session") ?? {};
  [api.token, session.player] = [token, player];
  session.dispatchEvent(new Event("change"));
});
