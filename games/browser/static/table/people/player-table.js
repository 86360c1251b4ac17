// A list from the API with a player in each row, such as the standings.

import { h } from "../draw/dom.js";
import { nameAmong } from "../draw/words.js";
import { isMe } from "../shell/own-seat.js";
import { createPagedList } from "../shell/paged-list.js";
import { dataTable, note } from "../shell/widgets.js";

/** `cells(row)` fill the `columns` after the player's. `numbered` ranks rows by their order. */
export function createPlayerTable(path, { signal, name, columns, cells, none, numbered }) {
  function draw(rows) {
    const players = rows.map(({ player }) => player);
    const who = ({ player, rank }, at) => {
      const place = numbered ? at + 1 : rank;
      const [text, href] = [h("bdi", null, nameAmong(player, players)), `#/player/${player.id}`];
      const profile = player.display_name ? h("a", { href, "data-key": href }, text) : text;
      return [place && `${place}. `, profile, isMe(player) && " (you)"];
    };
    const lines = rows.map((row, at) => [who(row, at), ...cells(row)]);
    return dataTable(name, ["Player", ...columns], lines);
  }
  return createPagedList(path, { signal, draw, none: note(none) });
}
