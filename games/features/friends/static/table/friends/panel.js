// Friends, on the start page: who is online, and one press to invite them.

import { button, h, redraw } from "../draw/dom.js";
import { nameAmong } from "../draw/words.js";
import { knownPlayers } from "../people/known.js";
import { profileButton } from "../people/profile.js";
import { openDialog } from "../shell/dialog.js";
import { attempt, report } from "../shell/notices.js";
import { poll } from "../shell/poll.js";
import { api, session } from "../shell/session.js";
import { form, labelled, note, panel, select } from "../shell/widgets.js";
import { friends, loadFriends, setFriend } from "./requests.js";

const FIRST_SHOWN = 6;
const place = ({ status, online }) => ({ received: 0, friend: online ? 1 : 2, sent: 3 })[status];

/** `options` are those of the start page's next table. */
export function friendsPanel({ signal, options }) {
  if (!session.player) return null;
  const list = h("div");
  let [rows, showingAll, asked] = [[], false, 0];

  const invite = attempt(async (player) => {
    const view = await api.create("/games", options.settings("table"));
    // If the invite is refused, the table is still there to invite from.
    await api.create(`/games/${view.id}/invites`, { player: player.id }).catch(report);
    location.hash = `#/game/${view.id}`;
  }, options.refused);

  function row({ player, status, online }) {
    const name = nameAmong(player, rows.map((each) => each.player));
    const act = (words, action, look) =>
      button(words, action, { class: look, "aria-label": `${words} ${name}`, "data-key": words + player.id });
    const answer = (wanted) => attempt(() => setFriend(player, wanted));
    const [state, ...controls] = {
      friend: [online ? "Online" : "Offline", act("Invite", () => invite(player), online && "primary")],
      received: ["Wants to be friends", act("Accept", answer(true), "primary"), act("Decline", answer(false))],
      sent: ["Request sent", act("Withdraw", answer(false))],
    }[status];
    const about = h("small", { class: online && "online" }, state);
    return h("li", null, h("span", { class: "grow" }, profileButton(player, name, { signal }), about), controls);
  }

  function draw() {
    const shown = showingAll ? rows : rows.slice(0, FIRST_SHOWN);
    more.hidden = shown.length === rows.length;
    const none = note("None yet. Friends see when each other is online, and are one press from an invite.");
    redraw(list, shown, () => (shown.length ? h("ul", { class: "rows friends" }, shown.map(row)) : none));
  }

  async function refresh() {
    const question = (asked += 1);
    const found = await loadFriends({ signal });
    if (question !== asked) return;
    rows = found.sort((a, b) => place(a) - place(b));
    draw();
  }

  const add = attempt(async () => {
    const listed = rows.map(({ player }) => player.id);
    const choices = (await knownPlayers({ signal })).filter(([id]) => !listed.includes(id));
    const menu = labelled("Somebody you have met", select(choices, null, { name: "id" }));
    const send = form("Send request", menu, async (player) => {
      await setFriend(player, true);
      dialog.close();
    });
    const own = h("a", { href: `#/player/${session.player.id}` }, "your profile");
    const byLink = note("Anyone can add you from ", own, ", so you can also send them its address.");
    const dialog = openDialog("Add a friend", h("h2", null, "Add a friend"), choices.length > 0 && send, byLink);
  });
  const more = button("Show all", () => ((showingAll = true), draw()), { hidden: true });

  refresh().catch(report);
  poll(refresh, { signal });
  friends.addEventListener("change", () => refresh().catch(report), { signal });
  return panel("Friends", list, h("div", { class: "row" }, button("Add a friend", add), more));
}
