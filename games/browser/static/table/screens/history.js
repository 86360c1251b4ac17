import { fill, h } from "../draw/dom.js";
import { rulesSentence, rulesSummary } from "../draw/table-rules.js";
import { boardName, isOneHand, modeName, outcome } from "../draw/words.js";
import { createHandNotes } from "../history/hand-notes.js";
import { createComment } from "../history/review.js";
import { createPeople } from "../people/at-table.js";
import { ratingOutcome } from "../play/rating.js";
import { mountReplay } from "../replay.js";
import { from } from "../shell/features.js";
import { createGameList } from "../shell/game-list.js";
import { withOwnSeat } from "../shell/own-seat.js";
import { api, session } from "../shell/session.js";
import { figureList, heading, note, panel } from "../shell/widgets.js";

export async function historyScreen(root, { signal }) {
  const link = (href, text) => h("a", { href }, text);
  if (!session.player) {
    const ways = [link("#/account", "Sign in"), " to see your games, or ", link("#/", "play one")];
    return fill(root, heading("History"), panel("Your games", note(ways, " as a guest.")));
  }
  const none = note("No games yet. ", link("#/", "Deal the first one"), ".");
  const games = createGameList("/games?limit=20", { signal, none });
  const [stats, played] = await Promise.all([api.get("/me/stats", { signal }), games.refresh()]);
  const mine = link(`#/player/${session.player.id}`, "Your profile");
  fill(
    root,
    h("div", { class: "row title" }, heading("History"), mine, from("links", "history")),
    played > 0 && h("div", { class: "panel" }, figureList(stats)),
    panel("Your games", games.element),
  );
}

/** `details` are the version to open at, and then "review" to open that hand's review too. */
export async function replayScreen(root, { id, details: [start, mode], signal }) {
  const path = `/games/${id}`;
  const latest = await api.get(path, { signal });
  const events = await api.all(`${path}/events?limit=1000`, { signal });
  const view = withOwnSeat(latest);
  const people = createPeople({ signal });
  people.draw(view);
  let version = /^\d+$/.test(start) ? Number(start) : null;
  let reviewed = [];
  const stage = h("div");
  const comment = createComment(view, (seq) => replay.goTo(seq));
  const notes = createHandNotes({
    signal,
    onMove(seq) {
      replay.goTo(seq);
      stage.scrollIntoView({ block: "start" });
    },
    onReview(_, moves) {
      reviewed = moves;
      showPosition();
    },
  });
  const over = ["finished", "abandoned"].includes(view.status);
  const kind = view.tournament ? boardName(view) : modeName(view.mode);
  fill(
    root,
    h(
      "div",
      { class: "row title" },
      heading("Replay"),
      note(`${kind} · ${rulesSummary(view.rules, isOneHand(view))} · `, over && `${outcome(view)}.`),
      !over && h("a", { href: `#/game/${id}` }, "Back to the table"),
      from("replay links", view),
    ),
    over && view.sat && view.rated && note(ratingOutcome(view, view.facing)),
    stage,
    notes.element,
    people.element,
    panel("Rules", note(rulesSentence(view.rules, isOneHand(view)))),
  );

  // Browsers throttle a page that rewrites its address at every step of a held key.
  let addressTimer;
  function showPosition() {
    comment.draw(reviewed, version);
    const address = `#/replay/${id}/${version ?? 0}${reviewed.length ? "/review" : ""}`;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", address), 150);
  }

  const hand = () => view.scoresheet.findLast((row) => row.dealt_seq <= version)?.hand_number ?? 1;
  const replay = mountReplay(stage, {
    events,
    version,
    beside: comment.element,
    async viewAt(seq) {
      const then = await api.get(`${path}/replay`, { query: { version: seq }, signal });
      return { ...then, facing: view.facing };
    },
    onVersion(seq) {
      version = seq;
      notes.choose(hand());
      showPosition();
    },
  });
  signal.addEventListener("abort", () => {
    clearTimeout(addressTimer);
    replay.destroy();
  });
  comment.draw(reviewed, version);
  notes.draw(view);
  notes.choose(hand());
  if (mode === "review") notes.review(hand()).then(() => stage.scrollIntoView({ block: "start" }));
}
