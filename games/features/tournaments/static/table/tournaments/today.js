// Today's deals, on the start page.

import { button, fill, h } from "../draw/dom.js";
import { attempt, report } from "../shell/notices.js";
import { api, ensurePlayer, session } from "../shell/session.js";
import { note, panel } from "../shell/widgets.js";
import { guestNote, playButton, playNext, standingNote } from "./entry.js";

const ABOUT = "Play six hands. Each is scored against others who held the same cards.";

export function todaysDeals({ signal }) {
  const place = h("div", { class: "stack" });
  const start = attempt(async () => {
    await ensurePlayer();
    await playNext((await api.get("/tournaments/daily")).id);
  });

  function drawEntered(daily) {
    const standings = h("a", { href: `#/tournament/${daily.id}` }, "Standings");
    const past = h("a", { href: "#/tournaments" }, "Past days");
    const play = daily.you ? playButton(daily) : first;
    fill(place, standingNote(daily), h("div", { class: "row ways" }, play, standings, past));
  }

  const first = button("Play today's deals", start, { class: "primary" });
  fill(place, guestNote(), h("div", { class: "row" }, first));
  if (session.player) api.get("/tournaments/daily", { signal }).then(drawEntered, report);
  return panel("Today's deals", note(ABOUT), place);
}
