// What things are called, and what happened, in sentences.

export const SEATS = ["south", "west", "north", "east"];
export const TEAMS = { north_south: ["south", "north"], east_west: ["west", "east"] };

const RANKS = { T: "10", J: "Jack", Q: "Queen", K: "King", A: "Ace" };
const SUITS = { S: "spades", H: "hearts", C: "clubs", D: "diamonds" };
const JOKERS = { BJ: "Big joker", LJ: "Little joker" };
const FORCED = { timeout: " (time ran out)", away: " (while away)" };
const TIME_UNITS = { day: 86400, hour: 3600, minute: 60, second: 1 };
const ENDINGS = {
  target_reached: "The winners reached the target score.",
  losing_score: "A team fell to the losing score.",
  max_hands: "The last hand was played.",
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
export const isMove = ({ type }) => ["bid_made", "cards_passed", "card_played"].includes(type);
export const listOf = (items) => new Intl.ListFormat("en-GB").format(items);

/** "30 seconds", "5 minutes", "1 day", "1 minute 30 seconds". */
export function clockName(seconds) {
  const [unit, size] = Object.entries(TIME_UNITS).find(([, each]) => each <= seconds);
  const rest = seconds % size;
  return count(Math.floor(seconds / size), unit) + (rest ? ` ${clockName(rest)}` : "");
}

export function cardName(card) {
  return JOKERS[card] ?? `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]]}`;
}

export const cardNames = (cards) => listOf(cards.map((card) => `the ${cardName(card)}`));

export function bidName({ tricks, blind }) {
  if (blind) return "Blind Nil";
  return tricks ? `${tricks}` : "Nil";
}

/** "bid 3", "played the Ace of spades". A pass names its cards only to the two partners. */
export function moveName({ type, data }) {
  if (type === "cards_passed") return `passed ${data.cards ? cardNames(data.cards) : "cards"}`;
  return type === "bid_made" ? `bid ${bidName(data)}` : `played the ${cardName(data.card)}`;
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

export function outcome(view, winner = view.winner) {
  if (!winner) return "The game was abandoned";
  if (view.you && teamOf(view.you.seat) === winner) return "Your team wins";
  return `${winner.split("_").map(capital).join(" and ")} win`;
}

/** Why a game ended, from the `reason` of its last event. */
export const endingOf = (reason) => ENDINGS[reason] ?? "";

export function clockRestart({ seat }, view) {
  const whose = seat === view.you?.seat ? "your" : `${seatName(view, seat)}'s`;
  return `The server could not take moves for a while, so ${whose} clock has started again.`;
}

/** One event as a sentence, or null for one that is unknown or not worth saying. */
export function describe(event, view) {
  const { type, data } = event;
  const who = () => (data.seat === view.you?.seat ? "You" : seatName(view, data.seat));
  switch (type) {
    case "hand_dealt":
      return `Hand ${data.hand_number} was dealt by ${seatName(view, data.dealer)}.`;
    case "bid_made":
    case "card_played":
      return `${who()} ${moveName(event)}${FORCED[data.by] ?? ""}.`;
    case "cards_passed": {
      // Staff get every pass of a finished game, but a seat's view is only of what it knew.
      const known = !view.you || [data.seat, data.to].includes(view.you.seat);
      const pass = moveName({ type, data: known ? data : {} });
      const to = data.to === view.you?.seat ? "you" : seatName(view, data.to);
      return `${who()} ${pass} to ${to}${FORCED[data.by] ?? ""}.`;
    }
    case "trick_won":
      return `${who()} took the trick.`;
    case "hand_scored":
      return handResult(data, view);
    case "seat_away":
      return `${who()} went away.`;
    case "seat_back":
      return `${who()} came back.`;
    case "seat_left":
      return `${who()} left the table.`;
    case "deck_cut":
      return `${who()} cut the next deal.`;
    case "clock_restarted":
      return clockRestart(data, view);
    case "game_finished":
      return `${outcome(view, data.winner)}.`;
    case "game_abandoned":
      return `The game was abandoned. ${endingOf(data.reason)}`.trim();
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
