// The people of one game, each with a way to their profile, and their ratings if it is rated.

import { button, h, redraw } from "../draw/dom.js";
import { SEATS, capital, nameAmong, peopleAt, signed } from "../draw/words.js";
import { isHosting, removePlayer } from "../lobby/hosting.js";
import { isMe } from "../shell/own-seat.js";
import { api } from "../shell/session.js";
import { panel } from "../shell/widgets.js";
import { profileButton, ratingName } from "./profile.js";

const NEXT = "from the next deal";

export function createPeople({ signal }) {
  const list = h("ul", { class: "rows people" });
  const element = panel("People", list);

  function row(view, seat, player, remark) {
    const name = nameAmong(player, peopleAt(view));
    const change = view.rating_changes?.[seat];
    const rating = h("span");
    const showRating = (found) => rating.append(found.rating ? ratingName(found.rating) : "New");
    // A deleted account has no profile, and the row does without.
    if (view.rated) api.get(`/players/${player.id}`, { signal }).then(showRating, () => {});
    return h(
      "li",
      null,
      h(
        "span",
        { class: "grow" },
        profileButton(player, name, { game: view.id, signal }),
        h("small", null, [capital(seat), isMe(player) && "you", remark].filter(Boolean).join(", ")),
      ),
      rating,
      remark === NEXT && isHosting(view) && button("Remove", () => removePlayer(view.id, player, name)),
      Boolean(change) && h("b", { class: `badge ${change > 0 ? "good" : "bad"}` }, signed(change)),
    );
  }

  function draw(view) {
    const places = SEATS.flatMap((seat) => {
      const forfeited = view.forfeits.some((each) => each.seat === seat) && "forfeited";
      // One who left and came back has a row for the latest spell alone.
      const spells = view.sitters.filter((each) => each.seat === seat);
      const sitters = [...new Map(spells.map((each) => [each.player.id, each])).values()];
      return [
        ...sitters.map(({ player, left }) => [seat, player, left ? "left" : forfeited]),
        [seat, view.seats[seat].reserved_for, NEXT],
      ].filter(([, somebody]) => somebody);
    });
    element.hidden = places.every(([, player]) => isMe(player));
    redraw(list, [places, view.rating_changes, view.host], () => places.map((each) => row(view, ...each)));
  }
  return { element, draw };
}
