// What things are called, and what happened, in sentences.

export const SEATS = ["south", "west", "north", "east"];
export const TEAMS = { north_south: ["south", "north"], east_west: ["west", "east"] };

const RANKS = { T: "10", J: "Jack", Q: "Queen", K: "King", A: "Ace" };
const SUITS = { S: "spades", H: "hearts", C: "clubs", D: "diamonds" };
const JOKERS = { BJ: "Big joker", LJ: "Little joker" };
const FORCED = { timeout: " (time ran out)", away: " (while away)" };
const ABANDONED = {
  everyone_left: "Everyone left the table.",
  no_partner: "No partner came.",
  idle: "Nobody moved for too long.",
  hand_limit: "It reached the limit of hands.",
  ended_by_admin: "An administrator ended it.",
};

export const capital = (word) => word[0].toUpperCase() + word.slice(1);
export const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;
export const signed = (points) => (points > 0 ? `+${points}` : `${points}`);
export const playerName = (player) => player.display_name ?? "Former player";

export function cardName(card) {
  return JOKERS[card] ?? `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]]}`;
}

export function bidName({ tricks, blind }) {
  if (blind) return "Blind Nil";
  return tricks ? `${tricks}` : "Nil";
}

export function seatName(view, seat) {
  const { player, bot } = view.seats[seat];
  if (player) return playerName(player);
  return bot ? `${capital(seat)} bot` : "Empty seat";
}

export function teamOf(seat) {
  return Object.keys(TEAMS).find((team) => TEAMS[team].includes(seat));
}

export function teamName(view, team) {
  if (view.you) return teamOf(view.you.seat) === team ? "Us" : "Them";
  return team.split("_").map(capital).join("–");
}

export function rulesSummary(rules) {
  const options = [rules.deuces && "Deuces", rules.jokers && "Jokers"];
  options.push(!rules.blind_nil && "no blind bids", `to ${rules.target_score}`);
  return capital(options.filter(Boolean).join(", "));
}

export function outcome(view, winner = view.winner) {
  if (!winner) return "The game was abandoned";
  if (view.you && teamOf(view.you.seat) === winner) return "Your team wins";
  return `${winner.split("_").map(capital).join(" and ")} win`;
}

/** One event as a sentence, or null for one that is not worth saying. */
export function describe({ type, data }, view) {
  const who = data.seat && (data.seat === view.you?.seat ? "You" : seatName(view, data.seat));
  const forced = FORCED[data.by] ?? "";
  switch (type) {
    case "hand_dealt":
      return `Hand ${data.hand_number} was dealt by ${seatName(view, data.dealer)}.`;
    case "bid_made":
      return `${who} bid ${bidName(data)}${forced}.`;
    case "card_played":
      return `${who} played the ${cardName(data.card)}${forced}.`;
    case "trick_won":
      return `${who} took the trick.`;
    case "hand_scored":
      return handResult(data, view);
    case "seat_away":
      return `${who} went away.`;
    case "seat_back":
      return `${who} came back.`;
    case "seat_left":
      return `${who} left the table.`;
    case "deck_cut":
      return `${who} cut the next deal.`;
    case "game_finished":
      return `${outcome(view, data.winner)}.`;
    case "game_abandoned":
      return `The game was abandoned. ${ABANDONED[data.reason] ?? ""}`.trim();
    default:
      return null;
  }
}

export function handResult(row, view) {
  const points = Object.keys(TEAMS).map(
    (team) => `${teamName(view, team)} ${signed(row.teams[team].points)}`,
  );
  return `Hand ${row.hand_number}: ${points.join(", ")}.`;
}
