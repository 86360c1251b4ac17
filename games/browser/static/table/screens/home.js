import { cardArt } from "../draw/cards.js";
import { button, fill, h } from "../draw/dom.js";
import { from } from "../shell/features.js";
import { attempt } from "../shell/notices.js";
import { tableOptions } from "../shell/options.js";
import { loadPresets } from "../shell/presets.js";
import { api, ensurePlayer, session, takesGuests } from "../shell/session.js";
import { field, form, heading, note, panel } from "../shell/widgets.js";
import { unfinishedGames } from "./unfinished.js";

const FAN = ["TS", "JD", "QC", "KH", "AS"];

export async function homeScreen(root, { signal }) {
  const options = await tableOptions("table", { signal });
  const [presets, guests, unfinished] = await Promise.all([
    loadPresets({ signal }),
    takesGuests(),
    session.player && unfinishedGames({ signal }),
  ]);
  signal.throwIfAborted();
  const open = attempt(async (mode) => {
    await ensurePlayer();
    const view = await api.create("/games", options.settings(mode));
    location.hash = `#/game/${view.id}`;
  }, options.refused);
  const fan = FAN.map((card) => cardArt(card, []));
  // The upright card is turned too, by nothing, or it would lie under all the others.
  fan.forEach((card, at) => (card.style.rotate = `${(at - 2) * 13}deg`));
  const pitch = h(
    "div",
    { class: "pitch" },
    h("div", { class: "fan" }, fan),
    heading("Spades"),
    h("p", null, guests ? "No account needed." : !session.player && "Sign in to play."),
    from("home pitch", presets, { signal }),
  );
  const ownTable = h(
    "div",
    { class: "stack own-table" },
    h(
      "div",
      { class: "row" },
      button("Play with friends", () => open("table"), { class: "primary" }),
      button("Play solo", () => open("solo"), { class: "primary" }),
    ),
    options.element,
  );
  const others = h("div", { class: "columns" }, codePanel(), duoPanel());
  const welcome = h("section", { class: "welcome baize" }, pitch, ownTable);
  fill(root, unfinished, welcome, from("home panels", { signal, options }), others, from("links", "home"));
}

function codePanel() {
  const code = field("Table code", "code", { autocomplete: "off", autocapitalize: "characters" });
  const join = form("Join table", code, (typed) => {
    // A whole link that is pasted here ends with its code.
    const last = typed.code.split("/").at(-1);
    location.hash = `#/table/${encodeURIComponent(last.replace(/\s/g, ""))}`;
  });
  join.classList.add("inline");
  return panel("Join friends", join);
}

function duoPanel() {
  return panel(
    "In a club",
    note("Found a club, share its code, and take on the bots together as partners."),
    h("a", { class: "button", href: "#/clubs" }, "Play Duo"),
  );
}
