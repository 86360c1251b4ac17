// The line to one game: its stream coming in, and the player's requests going out.

import { inbox } from "../shell/inbox.js";
import { report } from "../shell/notices.js";
import { reservedSeat, withOwnSeat } from "../shell/own-seat.js";
import { api } from "../shell/session.js";
import { recall, remember } from "../shell/storage.js";
import { keepStream } from "../shell/streams.js";

/** How long the stream gets to bring news that an answer has already shown to exist. */
const GRACE_MS = 400;
/** Enough to reach back past the player's last turn. */
const EVENTS_KEPT = 40;

/**
 * `onView(view, events)` gets each view, in order, with the events since the one before.
 * `onEarlierEvents()` hears when `recentEvents()` has gained some from before the first view.
 * `onReset({version})` hears that the server has lost what was shown, and should open the game afresh.
 */
export function openGame(id, { signal, onView, onEarlierEvents, onReset, onRefused }) {
  const path = `/games/${id}`;
  let sort = recall("sort") === "rank" ? "rank" : "suit";
  let latest = null;
  let answered = 0; // the highest revision in an answer
  let over = false;
  let recent = [];

  function receive(view, events) {
    const known = latest?.version ?? view.version;
    if (view.revision < latest?.revision || signal.aborted) return;
    const passes = view.rules.nil_pass || view.rules.blind_nil_pass;
    if (!latest && (view.turn_seconds || passes)) fetchEarlier(view).catch(report);
    latest = view;
    const fresh = events.filter(({ seq }) => seq > known && seq <= view.version);
    recent = [...recent, ...fresh.filter(({ type }) => type !== "said")].slice(-EVENTS_KEPT);
    onView(withOwnSeat(view), fresh);
  }

  // A view does not tell of a timeout, or of what was passed.
  async function fetchEarlier({ version }) {
    const query = { after: Math.max(0, version - EVENTS_KEPT), limit: EVENTS_KEPT };
    const { results } = await api.get(`${path}/events`, { query, signal });
    recent = [...results.filter(({ seq }) => seq <= version), ...recent];
    onEarlierEvents();
  }

  const stream = keepStream({
    signal,
    wanted: () => !over,
    // The tab's title is how a player who looked elsewhere learns that their clock is running.
    evenHidden: () => Boolean(latest?.turn_seconds && (latest.you || reservedSeat(latest))),
    open(streamSignal, heard) {
      const events = [];
      const onMessage = (name, data) => {
        heard();
        if (name === "event") events.push(data);
        if (name === "view") receive(data, events.splice(0));
        if (name === "end") over = true;
        if (name === "reset") onReset(data);
      };
      const { version: after, log_hash, revision = 0 } = latest ?? {};
      const from = { after, log_hash, revision: Math.max(revision, answered), query: { sort } };
      api.follow(`${path}/stream`, { ...from, signal: streamSignal, onMessage }).catch(onRefused);
    },
  });
  stream.refresh();

  // A game that is over has no stream to say that a restore has put it back in play.
  function reopen({ detail: game }) {
    if (!over || game !== id) return;
    over = false;
    stream.restart();
  }
  inbox.addEventListener("turn", reopen, { signal });

  // The stream draws the table. An answer only shows when the stream has silently fallen behind.
  async function expectNews(request) {
    const { revision } = await request;
    answered = Math.max(answered, revision);
    setTimeout(() => revision > latest.revision && stream.restart(), GRACE_MS);
    return revision;
  }
  const lean = { minimal: true, signal };
  const post = (route, body) =>
    expectNews(api.post(`${path}/${route}`, body, { repeatable: true, ...lean }));

  return {
    recentEvents: () => recent,
    sortedBy: () => sort,
    bid: (view, bid) => expectNews(api.move(view, "bids", bid, lean)),
    pass: (view, cards) => expectNews(api.move(view, "passes", { cards }, lean)),
    play: (view, card) => expectNews(api.move(view, "plays", { card }, lean)),
    claim: (view) => expectNews(api.move(view, "claim", {}, lean)),
    concede: (view) => post("concede", { hand_number: view.hand_number }),
    look: (view) => post("look", { hand_number: view.hand_number }),
    cut: (view, text) => post("cut", { text, hand_number: view.hand_number }),
    resume: () => post("resume"),
    say: (phrase) => expectNews(api.post(`${path}/say`, { phrase }, lean)),
    leave: () => api.post(`${path}/leave`),
    hint: (options) => api.get(`${path}/hint`, options),
    rematch: () => api.create(`${path}/rematch`),
    async togglePace() {
      const pace = latest.pace === "normal" ? "fast" : "normal";
      await expectNews(api.patch(path, { pace }, lean));
      remember("pace", pace);
    },
    /** The server sorts, as it knows which cards are trumps. */
    toggleSort() {
      sort = sort === "suit" ? "rank" : "suit";
      remember("sort", sort);
      stream.restart();
    },
  };
}
