// Those whom the player blocks, each with a button to undo it.

import { button, fill, h } from "../draw/dom.js";
import { playerName } from "../draw/words.js";
import { attempt, notify, report } from "../shell/notices.js";
import { note, panel } from "../shell/widgets.js";
import { loadBlocks, setBlocked } from "./known.js";
import { nameAndTag } from "./profile.js";

export function blockList({ signal }) {
  const place = h("div");

  async function refresh() {
    const players = await loadBlocks({ signal });
    const none = note("You block nobody. To block a player, press their name at a table.");
    fill(place, players.length ? h("ul", { class: "rows" }, players.map(row)) : none);
  }

  function row(player) {
    const unblock = attempt(async () => {
      await setBlocked(player, false);
      notify(`${playerName(player)} is no longer blocked.`);
      await refresh();
    });
    const named = { "aria-label": `Unblock ${playerName(player)} #${player.tag}` };
    const name = h("strong", { class: "grow" }, nameAndTag(player));
    return h("li", null, name, button("Unblock", unblock, named));
  }

  refresh().catch(report);
  return panel("Blocked players", place);
}
