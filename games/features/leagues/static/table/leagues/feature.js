import { h } from "../draw/dom.js";
import { SCREENS, offer } from "../shell/features.js";
import { createClubLeagues, yourLeagues } from "./lists.js";
import { leagueScreen } from "./screen.js";

SCREENS.league = { show: leagueScreen, title: "League", byId: true };

const inALeague = (part) => (view) => view.league && part(view);
const address = (view) => `#/league/${view.league.id}`;
const wayBack = (look) => (view) => h("a", { class: look, href: address(view) }, "Back to the league");

function leaving({ status }) {
  if (status === "waiting") return "Leaving now loses this match for your pair.";
  return "A bot will take your seat. Once both of you have left, your pair loses the match.";
}

offer("club panels", createClubLeagues);
offer("home panels", yourLeagues);
offer("way on", inALeague(wayBack("button primary")));
offer("replay links", inALeague(wayBack()));
offer("after leaving", inALeague(address));
offer("leaving", inALeague(leaving));
offer("if late", inALeague(() => "A pair that is not ready in time loses the match."));
