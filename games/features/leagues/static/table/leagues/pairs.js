// A league's pairs: signing up, entering others, substitutes and withdrawing.

import { button, h, redraw } from "../draw/dom.js";
import { nameAmong } from "../draw/words.js";
import { openDialog } from "../shell/dialog.js";
import { attempt, confirmed } from "../shell/notices.js";
import { isMe } from "../shell/own-seat.js";
import { api, session } from "../shell/session.js";
import { field, form, labelled, note, panel, select } from "../shell/widgets.js";
import { isMine } from "./words.js";

/** `draw(league, { members, organising })` keeps it up to date. */
export function createPairs(path, { onChange }) {
  const [list, entry] = [h("div"), h("div", { class: "stack" })];
  const element = panel("Pairs", list, entry);

  async function enter(players, name) {
    await api.create(`${path}/pairs`, { players, name: name?.trim() || null });
    await onChange();
  }

  /** Members who are in no pair, and those of `own`, as choices for a menu. */
  function free(league, members, own = null) {
    const entered = league.pairs.filter(({ id, status }) => status === "entered" && id !== own?.id);
    const taken = new Set(entered.flatMap(({ players }) => players.map(({ id }) => id)));
    const gone = own?.players.filter(({ id }) => !members.some((each) => each.id === id)) ?? [];
    const players = [...gone, ...members.filter(({ id }) => !taken.has(id))];
    return players.map((player) => [player.id, nameAmong(player, members)]);
  }

  const menu = (label, name, choices, chosen) => labelled(label, select(choices, chosen, { name }));
  const nameField = (value) => field("Pair name (optional)", "name", { required: false, maxlength: 64, value });

  function bothPlayers(choices, [first, second], name) {
    const menus = [menu("First player", "first", choices, first), menu("Second player", "second", choices, second)];
    return h("div", { class: "league-fields" }, menus, nameField(name));
  }

  function entryForm(choices, organising) {
    const me = session.player.id;
    if (choices.length < 2) return note("No two members are left to make a pair.");
    if (organising) {
      const fields = bothPlayers(choices, choices.map(([id]) => id));
      return form("Enter pair", fields, ({ first, second, name }) => enter([first, second], name));
    }
    const partner = menu("Your partner", "partner", choices.filter(([id]) => id !== me));
    const fields = h("div", { class: "league-fields" }, partner, nameField());
    return form("Sign up", fields, (typed) => enter([me, typed.partner], typed.name));
  }

  function edit(pair, choices) {
    const fields = bothPlayers(choices, pair.players.map(({ id }) => id), pair.name);
    const save = form("Save pair", fields, async ({ first, second, name }) => {
      await api.patch(`${path}/pairs/${pair.id}`, { players: [first, second], name: name.trim() || null });
      dialog.close();
      await onChange();
    });
    const about = note("A substitute plays from the next game on.");
    const dialog = openDialog("Change pair", h("h2", null, "Change pair"), about, save);
  }

  const withdraw = attempt(async (pair, started) => {
    const cost = started ? " Its results stand, and it loses any match that it has still to play." : "";
    if (pair.status === "entered" && !(await confirmed(`Withdraw ${pair.title}?${cost}`, "Withdraw it"))) return;
    await api.delete(`${path}/pairs/${pair.id}`);
    await onChange();
  });

  function row(pair, league, { members, organising }) {
    const { id, status, players } = pair;
    const act = (words, action, look) => button(words, action, { class: look, "data-key": words + id });
    const open = ["entering", "playing"].includes(league.status) && status !== "withdrawn";
    const asked = status === "proposed" && isMe(players[1]);
    const accept = attempt(() => enter(players.map((each) => each.id)));
    const missing = open && players.some((player) => !members.some((each) => each.id === player.id));
    const remarks = [
      pair.name && pair.people,
      status === "proposed" && `Waiting for ${asked ? "you" : league.nameOf(players[1])} to agree`,
      status === "withdrawn" && "Withdrawn",
      missing && "A player has left the club, so it needs a substitute",
    ];
    const controls = open && [
      status === "proposed" && (asked || organising) && act("Accept", accept, "primary"),
      status === "entered" && organising && act("Change", () => edit(pair, free(league, members, pair))),
      (organising || isMine(pair)) && act(asked ? "Decline" : "Withdraw", () => withdraw(pair, league.schedule.length)),
    ];
    const about = h("small", null, h("bdi", null, remarks.filter(Boolean).join(" · ")));
    const title = h("strong", null, h("bdi", null, pair.title), isMine(pair) && " (you)");
    return h("li", null, h("span", { class: "grow" }, title, about), h("span", { class: "row" }, controls));
  }

  function draw(league, facts) {
    const { pairs, status } = league;
    const rows = () => h("ol", { class: "rows" }, pairs.map((pair) => row(pair, league, facts)));
    redraw(list, [pairs, status, facts], () => (pairs.length ? rows() : note("No pair has entered yet.")));
    const signedUp = pairs.some((pair) => (pair.status === "entered" ? isMine(pair) : isMe(pair.players[0])));
    const choices = status === "entering" && (facts.organising || !signedUp) && free(league, facts.members);
    const keptFocus = entry.contains(document.activeElement);
    // Others sign up while this is being filled in, and must not wipe it.
    const typed = Object.fromEntries([...entry.querySelectorAll("[name]")].map(({ name, value }) => [name, value]));
    const stands = choices && [typed.first, typed.second, typed.partner].every((id) => !id || choices.some(([each]) => each === id));
    redraw(entry, [choices, facts.organising], () => {
      const made = choices && entryForm(choices, facts.organising);
      for (const control of (stands && made.elements) || []) control.value = typed[control.name] ?? control.value;
      return made;
    });
    if (keptFocus && !entry.contains(document.activeElement)) entry.querySelector("select")?.focus();
  }
  return { element, draw };
}
