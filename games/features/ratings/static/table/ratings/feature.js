// The leaderboard, and the ways to it.

import { fill, h } from "../draw/dom.js";
import { createPlayerTable } from "../people/player-table.js";
import { SCREENS, offer } from "../shell/features.js";
import { session } from "../shell/session.js";
import { heading, note } from "../shell/widgets.js";

const link = (words) => h("a", { href: "#/leaderboard" }, words);

SCREENS.leaderboard = { show: leaderboardScreen, title: "Leaderboard", signedIn: true };
offer("links", (screen) => link(screen === "history" ? "Leaderboard" : "See the leaderboard"));
offer("rated play", () => true);
document.querySelector('nav [href="#/history"]').after(link("Ratings"));

async function leaderboardScreen(root, { signal }) {
  const leaders = createPlayerTable("/leaderboard", {
    signal,
    name: "Leaderboard",
    numbered: true,
    columns: ["Rating", "Rated games"],
    cells: ({ rating }) => [rating.value, rating.games],
    none: "Nobody has played enough rated games yet.",
  });
  await leaders.refresh();
  const place = h("div", { class: "panel" }, leaders.element);
  const mine = h("a", { href: `#/player/${session.player.id}` }, "Your profile");
  const about = note(
    "It takes ten rated games against experienced opponents, and one in the last 90 days.",
  );
  fill(root, h("div", { class: "row title" }, heading("Leaderboard"), mine), about, place);
}
