// The expert's review of one seat's hand, below the replay.

import { moveLabel } from "../../table/advice/options.js";
import { fill, h, tableHead } from "../../table/draw/dom.js";
import { count } from "../../table/draw/words.js";
import { get } from "./get.js";

const MADE_FOR = { bot: "by a bot", timeout: "as time ran out", away: "while away" };
/** Less than this is within the noise of the expert's own estimates. */
const LEAST_LOSS = 2;
const WARM_UP_MS = 2000;
const WARM_UP_TRIES = 45;

/** `goTo(seq)` shows a move in the replay. */
export function offerReview(form, goTo) {
  const place = document.getElementById("reviewed");
  let latest = null;

  async function review(query, tries = WARM_UP_TRIES) {
    try {
      const { moves } = await get(`${form.action}?${query}`);
      if (query === latest) fill(place, verdict(moves), table(moves, goTo));
    } catch (error) {
      if (query !== latest) return;
      fill(place, h("p", null, error.message));
      if (error.status === 503 && tries) setTimeout(review, WARM_UP_MS, query, tries - 1);
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    fill(place, h("p", { class: "quiet" }, "Thinking…"));
    review((latest = new URLSearchParams(new FormData(form))));
  });
}

const costly = (move) => move.points_lost >= LEAST_LOSS;

function verdict(moves) {
  const lost = moves.filter(costly).reduce((sum, move) => sum + move.points_lost, 0);
  const own = moves.filter((move) => move.by === "player").length;
  const cost = lost
    ? `${count(moves.filter(costly).length, "move")} cost about ${count(Math.round(lost), "point")}.`
    : "No move cost anything that matters.";
  return h("p", null, h("b", null, cost), ` A person made ${own} of the ${moves.length} moves.`);
}

function table(moves, goTo) {
  function row(move) {
    const show = (event) => (event.preventDefault(), goTo(move.seq));
    const by = MADE_FOR[move.by] && h("span", { class: "quiet" }, ` ${MADE_FOR[move.by]}`);
    const why = h("div", { class: "quiet" }, (move.comparison ?? move).reason);
    return h(
      "tr",
      null,
      h("td", null, h("a", { href: `?version=${move.seq}`, onclick: show }, moveLabel(move)), by),
      h("td", null, moveLabel(move.expert), why),
      h("td", null, `${Math.round(move.points_lost)}`),
    );
  }
  const rows = moves.filter(costly).sort((one, other) => other.points_lost - one.points_lost);
  const head = tableHead(["Move", "The expert's", "Cost"]);
  return rows.length > 0 && h("table", null, head, h("tbody", null, rows.map(row)));
}
