// The start page: a game in play, then one first step, the ways to play, and the rest.

import { cardArt } from "../draw/cards.js";
import { button, fill, h } from "../draw/dom.js";
import { from } from "../shell/features.js";
import { attempt } from "../shell/notices.js";
import { tableOptions } from "../shell/options.js";
import { api, ensurePlayer, session, takesGuests } from "../shell/session.js";
import { field, form, heading, note, panel, way } from "../shell/widgets.js";
import { unfinishedGames } from "./unfinished.js";

const FAN = ["TS", "JD", "QC", "KH", "AS"];
const ABOUT = "A card game for two pairs. Say how many tricks you will take, and then take them.";

export async function homeScreen(root, { signal }) {
  const [options, guests, unfinished, stats] = await Promise.all([
    tableOptions("table", { signal }),
    takesGuests(),
    session.player && unfinishedGames({ signal }),
    session.player && api.get("/me/stats", { signal }),
  ]);
  signal.throwIfAborted();
  const open = attempt(async (mode) => {
    const settings = options.settings(mode);
    await ensurePlayer();
    location.hash = `#/game/${(await api.create("/games", settings)).id}`;
  }, options.refused);

  const fan = FAN.map((card) => cardArt(card, []));
  // The upright card is turned too, by nothing, or it would lie under all the others.
  fan.forEach((card, at) => (card.style.rotate = `${(at - 2) * 13}deg`));
  const [firstStep] = from("first step", { newcomer: !stats?.games });
  const led = firstStep?.classList.contains("primary");
  const account = !session.player && note(guests ? "No account needed." : "Sign in to play.");
  const title = h("div", { class: "name-plate" }, h("div", { class: "fan" }, fan), heading("Spades"));
  const pitch = h("div", { class: "pitch" }, title, h("p", null, ABOUT), firstStep, account);

  const more = from("home ways", { signal, options });
  const ways = h(
    "div",
    { class: "ways-to-play" },
    way(button("Play solo", () => open("solo"), { class: !led && "primary" }), "With three bots"),
    way(button("Play with friends", () => open("table")), "Send a link"),
    more.map((each) => each.way),
  );
  const choices = [ways, more.map((each) => each.status), options.element, more.map((each) => each.options)];
  fill(
    root,
    unfinished,
    h("section", { class: "welcome baize" }, pitch, h("div", { class: "stack own-table" }, choices)),
    h("div", { class: "columns" }, from("home panels", { signal, options }), codePanel(), clubPanel()),
    from("links", "home"),
  );
}

function codePanel() {
  const code = field("Table code", "code", { autocomplete: "off", autocapitalize: "characters" });
  const join = form("Join table", code, (typed) => {
    // A whole link may be pasted here, with whatever a messenger has added to its end.
    const last = typed.code.match(/\/table\/([\w-]+)/)?.[1] ?? typed.code.replace(/[\s/]/g, "");
    location.hash = `#/table/${encodeURIComponent(last)}`;
  });
  join.classList.add("inline");
  return panel("Join friends", join);
}

function clubPanel() {
  return panel(
    "In a club",
    note("Found a club and share its code. Take on the bots as partners, or hold a league night."),
    h("a", { class: "button", href: "#/clubs" }, "Play Duo"),
  );
}
