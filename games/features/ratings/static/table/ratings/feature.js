// The leaderboard, and the ways to it.

import { button, fill, h } from "../draw/dom.js";
import { nameAmong } from "../draw/words.js";
import { SCREENS, offer } from "../shell/features.js";
import { attempt } from "../shell/notices.js";
import { isMe } from "../shell/own-seat.js";
import { api, session } from "../shell/session.js";
import { dataTable, heading, note } from "../shell/widgets.js";

const link = (words) => h("a", { href: "#/leaderboard" }, words);

SCREENS.leaderboard = { show: leaderboardScreen, title: "Leaderboard", signedIn: true };
offer("links", (screen) => link(screen === "history" ? "Leaderboard" : "See the leaderboard"));
offer("rated play", () => true);
document.querySelector('nav [href="#/history"]').after(link("Ratings"));

async function leaderboardScreen(root, { signal }) {
  const place = h("div", { class: "panel" });
  const rows = [];

  async function load(path) {
    const { results, next } = await api.page(path, { signal });
    rows.push(...results);
    const players = rows.map(({ player }) => player);
    const cells = ({ player, rating }, index) => {
      const name = h("bdi", null, nameAmong(player, players));
      const profile = h("a", { href: `#/player/${player.id}` }, name);
      return [[`${index + 1}. `, profile, isMe(player) && " (you)"], rating.value, rating.games];
    };
    const showMore = attempt(async () => {
      const before = rows.length;
      await load(next);
      place.querySelectorAll("a")[before]?.focus();
    });
    fill(
      place,
      rows.length
        ? dataTable("Leaderboard", ["Player", "Rating", "Rated games"], rows.map(cells))
        : note("Nobody has played enough rated games yet."),
      next && button("Show more", showMore),
    );
  }

  await load("/leaderboard");
  const mine = h("a", { href: `#/player/${session.player.id}` }, "Your profile");
  const about = note(
    "It takes ten rated games against experienced opponents, and one in the last 90 days.",
  );
  fill(root, h("div", { class: "row title" }, heading("Leaderboard"), mine), about, place);
}
