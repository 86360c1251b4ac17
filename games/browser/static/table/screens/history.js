import { fill, h } from "../draw/dom.js";
import { capital, outcome, rulesSummary } from "../draw/words.js";
import { createHandNotes } from "../history/hand-notes.js";
import { mountReplay } from "../replay.js";
import { api, session } from "../shell/session.js";
import { figures, gameList, heading, note, panel } from "../shell/widgets.js";

export async function historyScreen(root, { signal }) {
  const [stats, games] = session.player
    ? await Promise.all([api.get("/me/stats", { signal }), gameList("/games?limit=20", signal)])
    : [];
  const figure = ([label, value]) => h("div", null, h("dt", null, label), h("dd", null, value));
  const none = note("No games yet. ", h("a", { href: "#/" }, "Deal the first one"), ".");
  fill(
    root,
    heading("History"),
    games && h("dl", { class: "panel stats" }, figures(stats).map(figure)),
    panel("Your games", games ?? none),
  );
}

/** `detail` is the version to open at. */
export async function replayScreen(root, { id, detail, signal }) {
  const path = `/games/${id}`;
  const view = await api.get(path, { signal });
  const events = await api.all(`${path}/events?limit=1000`, { signal });
  const version = /^\d+$/.test(detail) ? Number(detail) : null;
  const stage = h("div");
  const notes = createHandNotes({
    signal,
    onMove(seq) {
      replay.goTo(seq);
      stage.scrollIntoView({ block: "start" });
    },
  });
  const over = ["finished", "abandoned"].includes(view.status);
  fill(
    root,
    h(
      "div",
      { class: "row title" },
      heading("Replay"),
      note(`${capital(view.mode)} · ${rulesSummary(view.rules)} · `, over && `${outcome(view)}.`),
      !over && h("a", { href: `#/game/${id}` }, "Back to the table"),
    ),
    stage,
    notes.element,
  );

  const followHand = (seq) =>
    notes.choose(view.scoresheet.findLast((row) => row.dealt_seq <= seq)?.hand_number ?? 1);
  // Browsers throttle a page that rewrites its address at every step of a held key.
  let addressTimer;
  const replay = mountReplay(stage, {
    events,
    version,
    viewAt: (seq) => api.get(`${path}/replay`, { query: { version: seq }, signal }),
    onVersion(seq) {
      followHand(seq);
      clearTimeout(addressTimer);
      addressTimer = setTimeout(() => history.replaceState(null, "", `#/replay/${id}/${seq}`), 150);
    },
  });
  notes.draw(view);
  followHand(version ?? 0);
  signal.addEventListener("abort", () => {
    clearTimeout(addressTimer);
    replay.destroy();
  });
}
