import { offer } from "../shell/features.js";
import { friendsPanel } from "./panel.js";
import { friendButton, forgetRequests, hearFriend, loadFriends } from "./requests.js";

offer("home panels", friendsPanel);
offer("profile", friendButton);
offer("another player", forgetRequests);
offer("message", (name, data) => name === "friend" && hearFriend(data));
offer("known players", async (options) => {
  const friends = (await loadFriends(options)).filter(({ status }) => status === "friend");
  return friends.map(({ player }) => player);
});
