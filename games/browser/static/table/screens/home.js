import { cardArt } from "../draw/cards.js";
import { button, fill, h } from "../draw/dom.js";
import { gameRows } from "../shell/game-list.js";
import { attempt, report } from "../shell/notices.js";
import { tableOptions } from "../shell/options.js";
import { api, ensurePlayer, session } from "../shell/session.js";
import { heading, note, panel } from "../shell/widgets.js";

const FAN = ["TS", "JD", "QC", "KH", "AS"];
const MOST_GAMES = 5;

export async function homeScreen(root, { signal }) {
  const options = await tableOptions("solo", { signal });
  const play = attempt(async () => {
    await ensurePlayer();
    const view = await api.create("/games", options.settings());
    location.hash = `#/game/${view.id}`;
  }, options.refused);
  const duo = panel(
    "With a friend",
    note("Found a club, share its code, and take on the bots together as partners."),
    h("a", { class: "button", href: "#/clubs" }, "Play Duo"),
  );
  fill(
    root,
    h(
      "section",
      { class: "welcome" },
      h(
        "div",
        { class: "pitch" },
        h(
          "div",
          { class: "fan" },
          FAN.map((card) => cardArt(card, [])),
        ),
        heading("Spades"),
        h("p", null, "You and a bot partner against two more. No account needed."),
        button("Play solo", play, { class: "primary large" }),
      ),
      options.element,
    ),
    duo,
  );
  if (!session.player) return;
  api.all("/games?status=active,waiting", { signal }).then((unfinished) => {
    const seated = unfinished.filter((game) => game.your_seat);
    if (!seated.length) return;
    const more = seated.length > MOST_GAMES && h("a", { href: "#/history" }, "All your games");
    duo.before(panel("Carry on playing", gameRows(seated.slice(0, MOST_GAMES)), more));
  }, report);
}
