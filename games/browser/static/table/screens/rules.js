import { button, fill, h } from "../draw/dom.js";
import { count } from "../draw/words.js";
import { loadPresets } from "../shell/presets.js";
import { dataTable, heading, panel } from "../shell/widgets.js";

const scoring = (rules) => [
  ["Making your team's bid", "+10 a trick bid"],
  ["Missing it", "-10 a trick bid"],
  ["Each extra trick, a bag", "+1"],
  [`Every ${count(rules.bag_limit, "bag")}`, `-${rules.bag_penalty}`],
  ["Nil, made or failed", `+${rules.nil_points} or -${rules.nil_points}`],
  ["Blind Nil", "Twice that"],
];

export async function rulesScreen(root, { signal }) {
  const presets = await loadPresets({ signal });
  const standard = presets[0].rules;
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
        dataTable("Points", ["For", "Points"], scoring(standard)),
        "A nil bidder's tricks are bags, and do not help the team's bid. Once a team reaches " +
          `${standard.target_score}, the higher score wins. A tie plays on.`,
      ),
      section(
        "Other games",
        "That is the standard game. House rules change it, and each table says what its own are.",
        ...presets.slice(1).map(presetLine),
      ),
      section(
        "Deuces and Jokers",
        "Cards with a gold face are spades in every way, and beat the ace. The table shows its " +
          "top trumps in order, beside your hand.",
      ),
      section(
        "Passing",
        "At some tables, a player who bid Nil passes cards to their partner after the bidding, " +
          "and gets as many back. Choose the cards, then press Pass. Those that you were given " +
          "have a blue edge until you play.",
      ),
      section(
        "The clock",
        "Play with others has a clock. When it runs out, a bot moves for you. After two timeouts in a " +
          "row you are away, and the bot carries on until you come back.",
      ),
      section(
        "With other people",
        "Play now finds you a table. Play with friends opens one, with a link to pass on. " +
          "Whoever follows the link after the start takes a bot's seat at the next deal.",
        "A rated game is between four registered players. If you leave one, or let a bot play " +
          "much of it for you, you are rated as if you had lost. Once both of a team have done " +
          "that, the other team wins.",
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

function presetLine({ name, description }) {
  return h("p", null, h("b", null, `${name}. `), description);
}
