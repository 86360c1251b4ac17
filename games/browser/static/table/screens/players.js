// A player's profile, and the leaderboard of ratings.

import { button, fill, h } from "../draw/dom.js";
import { nameAmong } from "../draw/words.js";
import { loadProfile, nameAndTag } from "../people/profile.js";
import { attempt } from "../shell/notices.js";
import { isMe } from "../shell/own-seat.js";
import { api, session } from "../shell/session.js";
import { dataTable, heading, note } from "../shell/widgets.js";

export async function playerScreen(root, { id, signal }) {
  const { player, parts } = await loadProfile(id, { signal });
  const leaderboard = h("a", { href: "#/leaderboard" }, "See the leaderboard");
  fill(root, heading(nameAndTag(player)), h("div", { class: "panel" }, parts), leaderboard);
}

export async function leaderboardScreen(root, { signal }) {
  const place = h("div", { class: "panel" });
  const rows = [];

  async function load(path) {
    const { results, next } = await api.page(path, { signal });
    rows.push(...results);
    const players = rows.map(({ player }) => player);
    const cells = ({ player, rating }, index) => {
      const name = h("bdi", null, nameAmong(player, players));
      const link = h("a", { href: `#/player/${player.id}` }, name);
      return [[`${index + 1}. `, link, isMe(player) && " (you)"], rating.value, rating.games];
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
