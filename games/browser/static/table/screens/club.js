import { button, fill, h, redraw } from "../draw/dom.js";
import { openDialog } from "../shell/dialog.js";
import { from } from "../shell/features.js";
import { createGameList } from "../shell/game-list.js";
import { attempt, confirmed, report } from "../shell/notices.js";
import { tableOptions } from "../shell/options.js";
import { poll } from "../shell/poll.js";
import { loadPresets } from "../shell/presets.js";
import { api, session } from "../shell/session.js";
import { field, form, heading, note, panel } from "../shell/widgets.js";
import { createLeaderboard } from "./club-leaderboard.js";
import { createMembers } from "./club-members.js";

export async function clubScreen(root, { id, signal, fail }) {
  const path = `/clubs/${id}`;
  const options = await tableOptions("duo", { signal });
  const [name, code] = [h("bdi"), h("div", { class: "stack" })];
  const leaderboard = createLeaderboard(path, { signal });
  const none = note("Nobody has played here yet. Invite a member to start.");
  const games = createGameList(`/games?club=${id}&limit=10`, { signal, none });
  const panels = from("club panels", id, await loadPresets({ signal }), { signal });
  let asked = 0;

  const onInvite = attempt(async (player) => {
    const view = await api.create("/games", { ...options.settings("duo"), club: id });
    // If the invite is refused, the table is still there to invite from.
    await api.create(`/games/${view.id}/invites`, { player: player.id }).catch(report);
    location.hash = `#/game/${view.id}`;
  }, options.refused);
  const members = createMembers(path, { onInvite, onChange: refresh });
  const renew = attempt(async () => {
    await api.post(`${path}/join-code`);
    await refresh();
  });
  function askForAName() {
    const named = field("Club name", "name", { maxlength: 64, value: name.textContent });
    const save = form("Save name", named, async (body) => {
      await api.patch(path, body);
      dialog.close();
      await refresh();
    });
    const dialog = openDialog("Rename club", h("h2", null, "Rename club"), save);
  }
  const rename = button("Rename club", askForAName);
  const leave = attempt(async () => {
    const last = (await api.all(`${path}/members`, { signal })).length === 1;
    const warning = last ? " You are its last member, so the club will close for good." : "";
    const question = `Leave ${name.textContent}?${warning}`;
    if (!(await confirmed(question, last ? "Leave and close it" : "Leave it"))) return;
    await api.delete(`${path}/members/${session.player.id}`);
    location.hash = "#/clubs";
  });

  async function refresh() {
    const question = (asked += 1);
    const club = await api.get(path, { signal });
    const [rows, bans] = await Promise.all([
      api.all(`${path}/members`, { signal }),
      club.role === "member" ? [] : api.all(`${path}/bans`, { signal }),
      leaderboard.refresh(),
      games.refresh(),
      ...panels.map((each) => each.refresh(club)),
    ]);
    // A slow poll must not undo what a later action has drawn.
    if (question !== asked) return;
    redraw(name, [club.name], () => club.name);
    redraw(code, [club.join_code], () => club.join_code && joinCode(club.join_code, renew));
    rename.hidden = club.role === "member";
    members.draw(club, rows, bans);
  }

  await refresh();
  const gone = () => fail(new Error("You are no longer a member of this club, or it has closed."));
  poll(refresh, { signal, onError: (error) => error.status === 404 && gone() });
  fill(
    root,
    heading(name),
    h(
      "div",
      { class: "columns" },
      panel("Members", members.list, code),
      panel("Your next table", options.element),
    ),
    panels.map((each) => each.element),
    leaderboard.element,
    panel("Games", games.element),
    members.banned,
    h("div", { class: "row" }, rename, button("Leave club", leave)),
  );
}

function joinCode(code, renew) {
  return [
    note("Friends join with this code:"),
    h(
      "div",
      { class: "row" },
      h("output", { class: "code", "aria-label": "Join code" }, code),
      button("New code", renew, { "data-key": "renew" }),
    ),
  ];
}
