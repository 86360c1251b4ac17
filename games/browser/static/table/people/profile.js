// One player's rating and figures, and the ways to block and report them.

import { avatarOf } from "../draw/avatar.js";
import { button, fill, h } from "../draw/dom.js";
import { count, playerName } from "../draw/words.js";
import { openDialog } from "../shell/dialog.js";
import { from } from "../shell/features.js";
import { attempt, sentenceFor } from "../shell/notices.js";
import { isMe } from "../shell/own-seat.js";
import { api } from "../shell/session.js";
import { field, figureList, form, labelled, note, select } from "../shell/widgets.js";
import { blocked, loadBlocks, setBlocked } from "./known.js";

const REASONS = [
  ["name", "An offensive name"],
  ["cheating", "Cheating"],
  ["quitting", "Quitting or stalling"],
  ["abuse", "Abuse"],
];

export const ratingName = ({ value, provisional }) =>
  `${value}${provisional ? " (provisional)" : ""}`;

export function nameAndTag(player) {
  const name = h("bdi", null, playerName(player));
  return [avatarOf(player), name, " ", h("small", null, `#${player.tag}`)];
}

/** Gives the player, and the elements that go under their name. A report will name `game`. */
export async function loadProfile(id, { game, signal }) {
  const options = { signal };
  const [player] = await Promise.all([api.get(`/players/${id}`, options), loadBlocks(options)]);
  const more = isMe(player) ? [] : await Promise.all(from("profile", player, options));
  const { rating, stats } = player;
  const rated = rating
    ? ["Rating ", h("b", null, ratingName(rating)), `, from ${count(rating.games, "rated game")}.`]
    : "No rated games yet.";
  const line = "rating" in player && h("p", null, rated);
  return { player, parts: [line, figureList(stats), more, !isMe(player) && safety(player, game)] };
}

/** Show a player's profile over the page. */
export async function openProfile(player, name, { game, signal }) {
  const { parts } = await loadProfile(player.id, { game, signal });
  // The focus starts on the heading, so that one Enter too many blocks nobody.
  openDialog(name, h("h2", { tabindex: -1, autofocus: true }, nameAndTag(player)), parts);
}

/** A player's name as a button that opens their profile. */
export function profileButton(player, name, options) {
  if (!player.display_name) return h("bdi", null, name);
  const open = attempt(() => openProfile(player, name, options));
  return button([avatarOf(player), h("bdi", null, name)], open, { class: "link", "data-key": player.id });
}

function safety(player, game) {
  const told = h("p", { role: "status" });
  const label = () => (blocked.has(player.id) ? "Unblock" : "Block");
  const toggle = attempt(
    async () => {
      await setBlocked(player, !blocked.has(player.id));
      fill(block, label());
      fill(told, blocked.has(player.id) ? "Blocked. A game in play goes on." : "Unblocked.");
    },
    (error) => fill(told, sentenceFor(error)),
  );
  const block = button(label(), toggle);
  const why = note("A block keeps you two from being matched, or joining each other's tables.");
  const fields = [
    labelled("Reason", select(REASONS, null, { name: "reason" })),
    field("Note for staff (optional)", "note", { required: false, autocomplete: "off" }),
  ];
  const send = form("Send report", fields, async (body) => {
    await api.create("/reports", { ...body, player: player.id, game });
    report.open = false;
    summary.focus();
    fill(told, "Thank you. Staff will look at your report.");
  });
  const summary = h("summary", null, "Report");
  const report = h("details", null, summary, send);
  return h("div", { class: "stack safety" }, h("div", { class: "row" }, block, why), report, told);
}
