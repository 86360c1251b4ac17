// A list from the API with a player in each row, such as the standings.

import { h } from "../draw/dom.js";
import { nameAmong } from "../draw/words.js";
import { isMe } from "../shell/own-seat.js";
import { createPagedList } from "../shell/paged-list.js";
import { dataTable, note } from "../shell/widgets.js";

/** `cells(row)` fill the `columns` after the player's. With `numbered`, a row's place is its rank. */
export function createPlayerTable(path, { signal, name, columns, cells, none, numbered }) {
  function draw(rows) {
    const players = rows.map(({ player }) => player);
    const who = (player, rank) => {
      const [text, href] = [h("bdi", null, nameAmong(player, players)), `#/player/${player.id}`];
      const profile = player.display_name ? h("a", { href, "data-key": href }, text) : text;
      return [rank && `${rank}. `, profile, isMe(player) && " (you)"];
    };
    const lines = rows.map((row, at) => [who(row.player, numbered ? at + 1 : row.rank), ...cells(row)]);
    return dataTable(name, ["Player", ...columns], lines);
  }
  return createPagedList(path, { signal, draw, none: note(none) });
}
