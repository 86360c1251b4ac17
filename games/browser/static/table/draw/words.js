// What things are called, and what happened, in sentences.

export const SEATS = ["south", "west", "north", "east"];
export const TEAMS = { north_south: ["south", "north"], east_west: ["west", "east"] };

export const PHRASES = {
  hello: "Hello!",
  good_luck: "Good luck!",
  well_played: "Well played!",
  thanks: "Thanks!",
  sorry: "Sorry!",
  oops: "Oops!",
};

const RANKS = { T: "10", J: "Jack", Q: "Queen", K: "King", A: "Ace" };
export const SUITS = { S: "spades", H: "hearts", C: "clubs", D: "diamonds" };
const JOKERS = { BJ: "Big joker", LJ: "Little joker" };
const FORCED = { timeout: " (time ran out)", away: " (while away)" };
/** The events that need only say who did them. */
const DEEDS = {
  trick_won: "took the trick",
  deck_cut: "cut the next deal",
  seat_away: "went away",
  seat_back: "came back",
  seat_ready: "pressed Ready",
  seat_left: "left the table",
  seat_forfeited: "forfeited the game",
  claimed: "claimed the rest of the tricks",
  concession_offered: "offered to concede the game",
};
const TIME_UNITS = { day: 86400, hour: 3600, minute: 60, second: 1 };
const ENDINGS = {
  target_reached: "The winners reached the target score.",
  losing_score: "A team fell to the losing score.",
  max_hands: "The last hand was played.",
  forfeit: "Both players of one team gave the game up.",
  conceded: "One team conceded.",
  replaced: "A move was taken back, in a new game.",
  everyone_left: "Everyone left the table.",
  no_partner: "No partner came.",
  no_show: "A player was not ready, left or ran out of time before the first card.",
  idle: "Nobody moved for too long.",
  hand_limit: "It reached the limit of hands.",
  ended_by_admin: "An administrator ended it.",
  tournament_closed: "The tournament closed.",
  tournament_cancelled: "The tournament was cancelled.",
  removed_from_club: "The player is no longer in the tournament's club.",
};

export const capital = (word) => word[0].toUpperCase() + word.slice(1);
export const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;
export const signed = (points) => (points > 0 ? `+${points}` : `${points}`);
export const playerName = (player) => player.display_name ?? "Former player";
export const isMove = ({ type }) => ["bid_made", "cards_passed", "card_played"].includes(type);
export const listOf = (items) => new Intl.ListFormat("en-GB").format(items);

const times = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
export const timeName = (time) => times.format(new Date(time));

/** "30 seconds", "5 minutes", "1 day", "1 minute 30 seconds". */
export function clockName(seconds) {
  const [unit, size] = Object.entries(TIME_UNITS).find(([, each]) => each <= seconds);
  const rest = seconds % size;
  return count(Math.floor(seconds / size), unit) + (rest ? ` ${clockName(rest)}` : "");
}

export const turnClock = (seconds) => (seconds ? `${clockName(seconds)} a turn` : "No clock");

export function cardName(card) {
  return JOKERS[card] ?? `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]]}`;
}

export const cardNames = (cards) => listOf(cards.map((card) => `the ${cardName(card)}`));

/** The suit that a card plays as. */
export const suitOf = (card, trumps) => (trumps.includes(card) ? "S" : card[1]);

export const modeName = (mode) => (mode === "duplicate" ? "Tournament hand" : capital(mode));

export function bidName({ tricks, blind }) {
  if (blind) return "Blind Nil";
  return tricks ? `${tricks}` : "Nil";
}

/** Of a view or a row of a list: whether it stops after a hand, whatever the score. */
export const isOneHand = ({ mode, practice }) => mode === "duplicate" || Boolean(practice?.retry_of);

/** "bid 3", "played the Ace of spades". A pass names its cards only to the two partners. */
export function moveName({ type, data }) {
  if (type === "cards_passed") return `passed ${data.cards ? cardNames(data.cards) : "cards"}`;
  return type === "bid_made" ? `bid ${bidName(data)}` : `played the ${cardName(data.card)}`;
}

/** A name as the eye takes it: case, accents, spaces and invisible marks tell nobody apart. */
const looks = (name) => name.normalize("NFKD").replace(/[\p{M}\p{C}\s]/gu, "").toLowerCase();
const BOT_NAMES = SEATS.map((seat) => `${seat}bot`);

/** The player's tag if they could be taken for one of `others`, or for a bot. Otherwise "". */
export function tagAmong(player, others) {
  const name = looks(playerName(player));
  const alike = (other) => other.id !== player.id && looks(playerName(other)) === name;
  return player.tag && (BOT_NAMES.includes(name) || others.some(alike)) ? `#${player.tag}` : "";
}

export const nameAmong = (player, others) =>
  `${playerName(player)} ${tagAmong(player, others)}`.trim();

/** Everyone whom a view names at a seat: sitting, gone, due at the next deal, or invited. */
export function peopleAt({ seats, sitters = [], invites = [] }) {
  const seated = Object.values(seats).flatMap((seat) => [seat.player, seat.reserved_for]);
  return [...seated, ...[...sitters, ...invites].map(({ player }) => player)].filter(Boolean);
}

export function seatName(view, seat) {
  const { player, bot } = view.seats[seat];
  if (player) return nameAmong(player, peopleAt(view));
  return bot ? `${capital(seat)} bot` : "Empty seat";
}

/** The seat at the bottom. `facing` is for a viewer who does not hold theirs at this moment. */
export const nearSeat = (view) => view.you?.seat ?? view.facing ?? "south";

/** Both teams, that of `seat` first. */
export function teamsFrom(seat) {
  return [teamOf(seat), ...Object.keys(TEAMS).filter((team) => team !== teamOf(seat))];
}

export function teamOf(seat) {
  return Object.keys(TEAMS).find((team) => TEAMS[team].includes(seat));
}

export function teamName(view, team) {
  if (view.you) return teamOf(view.you.seat) === team ? "Us" : "Them";
  return team.split("_").map(capital).join("–");
}

/** "Board 2", or "The expert on board 2" for the game in which the expert sits South too. */
export function boardName({ tournament, seats }) {
  return `${seats.south.player ? "Board" : "The expert on board"} ${tournament.board}`;
}

export function outcome(view, winner = view.winner) {
  if (view.void) return "Staff made this game void";
  if (!winner) return view.status === "abandoned" ? "The game was abandoned" : "The game is tied";
  if (view.you && teamOf(view.you.seat) === winner) return "Your team wins";
  return `${winner.split("_").map(capital).join(" and ")} win`;
}

/** Why a game ended, from the view's `end_reason` or its last event's `reason`. */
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
    case "hand_scored":
      return handResult(data, view);
    case "seat_taken":
      return `${who()} sat down at ${capital(data.seat)}.`;
    case "seat_reserved":
      return `${capital(data.seat)} changes hands at the next deal.`;
    case "seat_freed":
      return `${capital(data.seat)} is free.`;
    case "said":
      return PHRASES[data.phrase] ? `${who()}: ${PHRASES[data.phrase]}` : null;
    case "lock_changed":
      return `The host ${data.locked ? "locked" : "unlocked"} the table.`;
    case "clock_restarted":
      return clockRestart(data, view);
    case "game_finished":
      return `${outcome({ ...view, void: false }, data.winner)}.`;
    case "game_abandoned":
      return `The game was abandoned. ${endingOf(data.reason)}`.trim();
    default:
      return DEEDS[type] ? `${who()} ${DEEDS[type]}.` : null;
  }
}

export function handResult(row, view) {
  const points = teamsFrom(nearSeat(view)).map(
    (team) => `${teamName(view, team)} ${signed(row.teams[team].points)}`,
  );
  return `Hand ${row.hand_number}: ${points.join(", ")}.`;
}
