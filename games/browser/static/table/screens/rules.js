import { cardFace, topTrumps } from "../draw/cards.js";
import { button, fill, h } from "../draw/dom.js";
import { dataTable, heading, panel } from "../shell/widgets.js";

const SCORING = [
  ["Making your team's bid", "+10 a trick bid"],
  ["Missing it", "-10 a trick bid"],
  ["Each extra trick, a bag", "+1"],
  ["Every tenth bag", "-100"],
  ["Nil, made or failed", "+100 or -100"],
  ["Blind Nil, made or failed", "+200 or -200"],
];

export function rulesScreen(root) {
  const back = history.length > 1 && button("Back", () => history.back());
  fill(
    root,
    h("div", { class: "row title" }, heading("How to play"), back),
    h(
      "div",
      { class: "columns" },
      section(
        "Bidding",
        "You and the partner across from you are a team. Everyone gets 13 cards and bids, once, " +
          "how many tricks they will take. Your two bids add up to the team's.",
        "Nil promises to take no trick at all. Blind Nil is the same promise, made before you " +
          "look at your cards.",
      ),
      section(
        "Playing",
        "The player left of the dealer leads. Follow the suit led if you can; otherwise play " +
          "anything. The highest spade takes the trick, or else the highest card of the suit " +
          "led, and the winner leads next.",
        "You may not lead a spade until one has been played, unless you hold nothing else.",
      ),
      section(
        "Scoring",
        dataTable("Points", ["For", "Points"], SCORING),
        "A nil bidder's tricks are bags, and do not help the team's bid. Once a team reaches " +
          "the target, usually 500, the higher score wins. A tie plays on.",
      ),
      section(
        "Deuces and Jokers",
        "Cards with a gold face are spades in every way, and beat the ace. With Deuces:",
        ladder({ deuces: true }),
        "Jokers replace the twos of clubs and diamonds, and beat everything. With both:",
        ladder({ deuces: true, jokers: true }),
      ),
      section(
        "The clock",
        "Duo has a turn clock. When it runs out, a bot moves for you. After two timeouts in a " +
          "row you are away, and the bot carries on until you come back.",
      ),
      section(
        "Keyboard",
        "Tab or the arrow keys move between your playable cards, or the bids. Enter or Space " +
          "plays the one that has the focus. From anywhere else, Left or Right leads back to them.",
      ),
    ),
  );
}

function section(title, ...parts) {
  return panel(
    title,
    parts.map((part) => (typeof part === "string" ? h("p", null, part) : part)),
  );
}

function ladder(rules) {
  const named = { role: "group", "aria-label": "Top trumps, highest first" };
  return h(
    "div",
    { class: "ladder", ...named },
    topTrumps(rules).map((card) => cardFace(card, rules)),
  );
}
