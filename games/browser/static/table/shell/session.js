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
    notify("You have been signed out. Sign in again to go on.", "warning");
  },
  onSuspended(until) {
    if (session.suspension?.until === until) return;
    session.suspension = { until };
    session.dispatchEvent(new Event("suspended"));
  },
});

/** Fires `change` when the player, or their name, does, and `suspended` when they are. */
export const session = Object.assign(new EventTarget(), {
  player: saved?.player ?? null,
  suspension: null,
});

let offers = null;

/** What `GET /server` says: the ways to sign in, and whether it sends mail. */
export async function serverOffers() {
  return (offers ??= await api.get("/server"));
}

export const takesGuests = async () => (await serverOffers()).sign_in.includes("guest");

export function setPlayer(player) {
  if (!player) api.token = null;
  [session.player, session.suspension] = [player, null];
  remember("session", player && { token: api.token, player });
  session.dispatchEvent(new Event("change"));
}

export async function signIn(route, body) {
  await checked;
  setPlayer(await patiently((options) => api.signIn(route, body, options)));
}

/** Become a guest, unless somebody is signed in. If the server takes none, go to sign in. */
export async function ensurePlayer() {
  await checked;
  if (session.player) return;
  if (await takesGuests()) return signIn("guest");
  location.hash = "#/account";
  throw new DOMException("Sign in first.", "AbortError");
}

// The saved player is drawn at once. Meanwhile the server says whether the token still works.
export const checked = api.token && api.get("/me").then(setPlayer, () => {});

onChangeElsewhere("session", () => {
  const { token = null, player = null } = recall("session") ?? {};
  [api.token, session.player, session.suspension] = [token, player, null];
  session.dispatchEvent(new Event("change"));
});
