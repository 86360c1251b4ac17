import { button, fill, h, redraw } from "../draw/dom.js";
import { capital, playerName } from "../draw/words.js";
import { attempt, confirmed, notify, report } from "../shell/notices.js";
import { tableOptions } from "../shell/options.js";
import { api, session } from "../shell/session.js";
import { dataTable, figures, gameList, heading, note, panel, select } from "../shell/widgets.js";

// No stream tells of new members, and a founder sits here waiting for the first.
const MEMBERS_EVERY_MS = 4000;
const ROLES = ["member", "admin", "owner"].map((role) => [role, capital(role)]);

export async function clubScreen(root, { id, signal, fail }) {
  const path = `/clubs/${id}`;
  const options = tableOptions("duo");
  const members = h("ul", { class: "rows" });
  const [club, standings, games] = await Promise.all([
    api.get(path, { signal }),
    api.all(`${path}/leaderboard`, { signal }),
    gameList(`/games?club=${id}&limit=10`, signal),
  ]);

  const invite = attempt(async (player) => {
    const view = await api.create("/games", { ...options.settings(), club: id });
    // If the invite is refused, the table is still there to invite from.
    await api.post(`/games/${view.id}/invites`, { player: player.id }).catch(report);
    location.hash = `#/game/${view.id}`;
  });
  const remove = attempt(async (player) => {
    if (!(await confirmed(`Remove ${playerName(player)} from the club?`, "Remove member"))) return;
    await api.delete(`${path}/members/${player.id}`);
    await drawMembers();
  });
  const setRole = (player, role) =>
    api.patch(`${path}/members/${player.id}`, { role }).then(() => {
      notify(`${playerName(player)} is now ${role === "member" ? "a" : "an"} ${role}.`);
    }, report);
  const leave = attempt(async () => {
    if (!(await confirmed(`Leave ${club.name}?`, "Leave it"))) return;
    await api.delete(`${path}/members/${session.player.id}`);
    location.hash = "#/clubs";
  });

  async function drawMembers() {
    const rows = await api.all(`${path}/members`, { signal });
    const focused = members.contains(document.activeElement) && document.activeElement.ariaLabel;
    redraw(members, rows, () =>
      rows.map((row) => memberRow(row, club, { invite, remove, setRole })),
    );
    if (focused) members.querySelector(`[aria-label="${CSS.escape(focused)}"]`)?.focus();
  }

  await drawMembers();
  const poll = attempt(drawMembers, (error) => error.status === 404 && fail(error));
  const timer = setInterval(() => document.hidden || poll(), MEMBERS_EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));

  fill(
    root,
    heading(h("bdi", null, club.name)),
    h(
      "div",
      { class: "columns" },
      panel("Members", members, club.join_code && joinCode(club)),
      panel("Your next table", options.element),
    ),
    panel("Leaderboard", leaderboard(standings)),
    panel("Games", games ?? note("Nobody has played here yet. Invite a member to start.")),
    h("div", { class: "row" }, button("Leave club", leave)),
  );
}

function memberRow({ player, role }, club, { invite, remove, setRole }) {
  const name = playerName(player);
  const other = player.id !== session.player?.id;
  const removable =
    other && (club.role === "owner" || (club.role === "admin" && role === "member"));
  const action = (verb, act, looks) =>
    button(verb, () => act(player), { "aria-label": `${verb} ${name}`, class: looks });
  const onchange = ({ target }) => setRole(player, target.value);
  return h(
    "li",
    null,
    h("strong", { class: "grow" }, h("bdi", null, name), !other && " (you)"),
    h(
      "span",
      { class: "row" },
      other && club.role === "owner"
        ? select(ROLES, role, { "aria-label": `Role of ${name}`, onchange })
        : h("span", { class: "badge" }, capital(role)),
      removable && action("Remove", remove),
      other && action("Invite", invite, "primary"),
    ),
  );
}

function joinCode(club) {
  const code = h("output", { class: "code", "aria-label": "Join code" }, club.join_code);
  const renew = attempt(async () => {
    fill(code, (await api.post(`/clubs/${club.id}/join-code`)).join_code);
  });
  return [
    note("Friends join with this code:"),
    h("div", { class: "row" }, code, button("New code", renew)),
  ];
}

function leaderboard(standings) {
  if (!standings.length) return note("The first finished game starts the leaderboard.");
  const row = (stats) => [playerName(stats.player), ...figures(stats).map(([, value]) => value)];
  const columns = ["Player", ...figures().map(([label]) => label)];
  return dataTable("Leaderboard", columns, standings.map(row));
}
