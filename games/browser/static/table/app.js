// The entry point: shows the screen that the address names.

import { button, fill, h } from "./draw/dom.js";
import { accountScreen } from "./screens/account.js";
import { clubScreen } from "./screens/club.js";
import { clubsScreen } from "./screens/clubs.js";
import { enterScreen } from "./screens/enter.js";
import { gameScreen } from "./screens/game.js";
import { historyScreen, replayScreen } from "./screens/history.js";
import { homeScreen } from "./screens/home.js";
import { joinScreen } from "./screens/join.js";
import { confirmScreen, resetScreen } from "./screens/mail-links.js";
import { playerScreen } from "./screens/players.js";
import { rulesScreen } from "./screens/rules.js";
import { suspendedScreen } from "./screens/suspended.js";
import { SCREENS } from "./shell/features.js";
import { openInbox } from "./shell/inbox.js";
import { sentenceFor } from "./shell/notices.js";
import { showingTable } from "./shell/other-tables.js";
import { session } from "./shell/session.js";
import { guardTaps } from "./shell/taps.js";
import { setTitle } from "./shell/title.js";
import { heading, note } from "./shell/widgets.js";

Object.assign(SCREENS, {
  "": { show: homeScreen },
  rules: { show: rulesScreen, title: "Rules" },
  account: { show: accountScreen, title: "Account" },
  confirm: { show: confirmScreen, title: "Confirm your email", signedIn: true },
  reset: { show: resetScreen, title: "Reset your password" },
  enter: { show: enterScreen, title: "Sign in" },
  clubs: { show: clubsScreen, title: "Clubs" },
  history: { show: historyScreen, title: "History" },
  player: { show: playerScreen, title: "Profile", byId: true },
  table: { show: joinScreen, title: "Join the table" },
  club: { show: clubScreen, title: "Club", byId: true },
  game: { show: gameScreen, title: "Table", byId: true },
  replay: { show: replayScreen, title: "Replay", byId: true },
});
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

const main = document.querySelector("main");
let visit = null;

async function route() {
  const arriving = visit === null;
  visit?.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [path, search] = location.hash.split("?");
  const [name = "", id, ...details] = path.split("/").slice(1);
  const query = new URLSearchParams(search);
  const screen = Object.hasOwn(SCREENS, name) ? SCREENS[name] : null;
  const root = h("div", { class: `screen ${screen ? `${name || "home"}-screen` : ""}` });
  fill(main, root);
  setTitle(screen?.title);
  drawNavigation();
  showingTable(name === "game" && UUID.test(id) ? id : null);
  scrollTo(0, 0);

  try {
    if (!screen || (screen.byId && !UUID.test(id))) throw new Error("There is no such page.");
    const locked = (screen.byId || screen.signedIn) && !session.player;
    if (session.suspension && name !== "enter") suspendedScreen(root);
    else if (locked) await accountScreen(root, { stay: true, signal });
    else await screen.show(root, { id, details, query, signal, fail: (error) => fail(root, error) });
  } catch (error) {
    if (!signal.aborted) fail(root, error);
  }
  const adrift = !main.contains(document.activeElement);
  if (!arriving && adrift) root.querySelector("h1")?.focus({ preventScroll: true });
}

function fail(root, error) {
  root.className = "screen";
  const retry = button("Try again", route, { class: "primary" });
  const ways = h("div", { class: "row" }, retry, h("a", { href: "#/" }, "Back to the start"));
  fill(root, heading("That did not work"), note(sentenceFor(error)), ways);
}

function drawNavigation() {
  const { player } = session;
  fill(document.getElementById("account"), player ? player.display_name : "Sign in");
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === location.hash ? "page" : "false");
  }
}

let playerId = session.player?.id;
session.addEventListener("change", () => {
  const before = playerId;
  playerId = session.player?.id;
  drawNavigation();
  // A new guest is in the middle of an action, which will move on by itself.
  if (playerId !== before && (before || !session.player.guest)) route();
});
session.addEventListener("suspended", route);
addEventListener("hashchange", route);
guardTaps();
route();
openInbox();
