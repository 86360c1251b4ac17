// Asking to be friends, and being asked.

import { button, fill, h } from "../draw/dom.js";
import { playerName } from "../draw/words.js";
import { removeBanner, showBanner } from "../shell/banners.js";
import { attempt, notify, sentenceFor } from "../shell/notices.js";
import { api } from "../shell/session.js";
import { recall, remember } from "../shell/storage.js";

const ACTIONS = {
  none: ["Add friend", true],
  received: ["Accept friend request", true],
  sent: ["Withdraw friend request", false],
  friend: ["Remove friend", false],
};

/** Fires `change` when the list of friends may have. */
export const friends = new EventTarget();
/** The id of the player whose request has the banner. One at a time, so that none can bury a table. */
let asking = null;

export const loadFriends = (options) => api.all("/me/friends?limit=200", options);

export async function setFriend({ id }, wanted) {
  await api.request(wanted ? "PUT" : "DELETE", `/me/friends/${id}`, { repeatable: true });
  if (asking === id) forgetRequests();
  friends.dispatchEvent(new Event("change"));
}

export function forgetRequests() {
  removeBanner("friend");
  asking = null;
}

export function hearFriend({ player, status }) {
  const name = playerName(player);
  friends.dispatchEvent(new Event("change"));
  if (status === "friend") {
    if (asking === player.id) forgetRequests();
    return notify(`You and ${name} are now friends.`);
  }
  // Each new stream tells of it again, and the start page keeps it in view.
  const told = recall("friend requests", []);
  if (told.includes(player.id)) return;
  remember("friend requests", [...told.slice(-200), player.id]);
  if (location.hash.startsWith("#/game/")) return notify(`${name} would like to be friends.`);
  asking = player.id;
  showBanner("friend", {
    name: `Friend request from ${name}`,
    headline: [h("bdi", null, name), " would like to be friends"],
    detail: "Friends see when each other is online.",
    actions: [
      button("Accept", attempt(() => setFriend(player, true)), { class: "primary" }),
      button("Later", forgetRequests),
    ],
  });
}

/** For a profile. */
export async function friendButton(player, options) {
  const told = h("span", { role: "status" });
  const statusNow = async () =>
    (await loadFriends(options)).find((each) => each.player.id === player.id)?.status ?? "none";
  let status = await statusNow();
  const act = attempt(
    async () => {
      await setFriend(player, ACTIONS[status][1]);
      status = await statusNow();
      fill(control, ACTIONS[status][0]);
      fill(told, { sent: "Request sent.", friend: "You are friends." }[status]);
    },
    (error) => fill(told, sentenceFor(error)),
  );
  const control = button(ACTIONS[status][0], act);
  return h("div", { class: "row" }, control, told);
}
