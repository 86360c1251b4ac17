import { h } from "../draw/dom.js";
import { SCREENS, offer } from "../shell/features.js";
import { boardEnd, boardScreen } from "./board.js";
import { backFromBoard } from "./entry.js";
import { createClubTournaments, tournamentsScreen } from "./lists.js";
import { tournamentScreen } from "./standings.js";
import { todaysDeals } from "./today.js";

SCREENS.tournaments = { show: tournamentsScreen, title: "Tournaments", signedIn: true };
SCREENS.tournament = { show: tournamentScreen, title: "Tournament", byId: true };
SCREENS.board = { show: boardScreen, title: "Board", byId: true };

const onABoard = (part) => (view, signal) => view.tournament && part(view, signal);
const wayBack = (view) => h("a", { href: backFromBoard(view) }, "Back to the tournament");

offer("home panels", todaysDeals);
offer("club panels", createClubTournaments);
offer("end panel", onABoard(boardEnd));
offer("replay links", onABoard(wayBack));
offer("after leaving", onABoard((view) => `#/tournament/${view.tournament.id}`));
