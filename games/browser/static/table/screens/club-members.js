// A club's members and bans, with the controls that the player's role allows.

import { button, h, redraw } from "../draw/dom.js";
import { capital, nameAmong } from "../draw/words.js";
import { attempt, chosen, notify } from "../shell/notices.js";
import { api, session } from "../shell/session.js";
import { note, panel, select } from "../shell/widgets.js";

const ROLES = ["member", "admin", "owner"].map((role) => [role, capital(role)]);

/** `path` is the club's. `onChange()` is to fetch the club again and call `draw`. */
export function createMembers(path, { onInvite, onChange }) {
  const [list, bans] = [h("ul", { class: "rows" }), h("ul", { class: "rows" })];
  const banned = panel("Banned", note("The join code does not let these players in."), bans);

  let everyone = [];
  const nameOf = (player) => nameAmong(player, everyone);

  const remove = attempt(async (player) => {
    const name = nameOf(player);
    const question = `Remove ${name} from the club? Without a ban, they can rejoin with the code.`;
    const answer = await chosen(question, { remove: "Remove member", ban: "Remove and ban" });
    if (!answer) return;
    await api.delete(`${path}/members/${player.id}`, { query: { ban: answer === "ban" } });
    notify(`${name} is ${answer === "ban" ? "removed and banned" : "removed"}.`);
    await onChange();
  });
  const liftBan = attempt(async (player) => {
    await api.delete(`${path}/bans/${player.id}`);
    notify(`${nameOf(player)} may join again.`);
    await onChange();
  });

  function roleMenu({ player, role: before }) {
    const change = attempt(async () => {
      const role = menu.value;
      await api.patch(`${path}/members/${player.id}`, { role }).catch((error) => {
        menu.value = before;
        throw error;
      });
      notify(`${nameOf(player)} is now ${role === "member" ? "a" : "an"} ${role}.`);
      await onChange();
    });
    const named = { "aria-label": `Role of ${nameOf(player)}`, "data-key": player.id };
    const menu = select(ROLES, before, { ...named, onchange: change });
    return menu;
  }

  function memberRow(member, myRole) {
    const { player, role } = member;
    const other = player.id !== session.player?.id;
    const removable = other && (myRole === "owner" || (myRole === "admin" && role === "member"));
    return row(player, [
      other && myRole === "owner" ? roleMenu(member) : h("span", { class: "badge" }, capital(role)),
      removable && action("Remove", player, remove),
      other && action("Invite", player, onInvite, "primary"),
    ]);
  }

  function draw(club, members, outcasts) {
    everyone = [...members, ...outcasts].map(({ player }) => player);
    redraw(list, [club.role, members], () => members.map((each) => memberRow(each, club.role)));
    banned.hidden = outcasts.length === 0;
    redraw(bans, outcasts, () =>
      outcasts.map(({ player }) => row(player, action("Unban", player, liftBan))),
    );
  }

  function row(player, controls) {
    const you = player.id === session.player?.id && " (you)";
    const link = h("a", { href: `#/player/${player.id}` }, h("bdi", null, nameOf(player)));
    const name = h("strong", { class: "grow" }, link, you);
    return h("li", null, name, h("span", { class: "row" }, controls));
  }

  function action(verb, player, act, looks) {
    const named = { "aria-label": `${verb} ${nameOf(player)}`, "data-key": verb + player.id };
    return button(verb, () => act(player), { ...named, class: looks });
  }
  return { list, banned, draw };
}
