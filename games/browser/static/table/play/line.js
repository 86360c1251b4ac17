// The line to one game: its stream coming in, and the player's requests going out.

import { api } from "../shell/session.js";
import { recall, remember } from "../shell/storage.js";
import { keepStream } from "../shell/streams.js";

/** How long the stream gets to bring news that an answer has already shown to exist. */
const GRACE_MS = 400;

/** `onView(view, events)` gets each view, in order, with the events since the one before. */
export function openGame(id, { signal, onView, onRefused }) {
  const path = `/games/${id}`;
  let sort = recall("sort") === "rank" ? "rank" : "suit";
  let latest = null;
  let over = false;

  function receive(view, events) {
    const known = latest?.version ?? view.version;
    if (view.version < known || signal.aborted) return;
    latest = view;
    onView(
      view,
      events.filter(({ seq }) => seq > known && seq <= view.version),
    );
  }

  const stream = keepStream({
    signal,
    wanted: () => !over,
    // The tab's title is how a player who looked elsewhere learns that their clock is running.
    evenHidden: () => Boolean(latest?.you && latest.turn_seconds),
    open(streamSignal) {
      const events = [];
      const onMessage = (name, data) => {
        if (name === "event") events.push(data);
        if (name === "view") receive(data, events.splice(0));
        if (name === "end") over = true;
      };
      const from = { after: latest?.version, query: { sort } };
      api.follow(`${path}/stream`, { ...from, signal: streamSignal, onMessage }).catch(onRefused);
    },
  });
  stream.refresh();

  // The stream draws the table. An answer only shows when the stream has silently fallen behind.
  async function expectNews(request) {
    const { version } = await request;
    setTimeout(() => version > latest.version && stream.restart(), GRACE_MS);
  }
  const post = (route, body) =>
    expectNews(api.post(`${path}/${route}`, body, { repeatable: true, signal }));

  return {
    bid: (view, bid) => expectNews(api.move(view, "bids", bid, { signal })),
    play: (view, card) => expectNews(api.move(view, "plays", { card }, { signal })),
    look: (view) => post("look", { hand_number: view.hand_number }),
    cut: (view, text) => post("cut", { text, hand_number: view.hand_number }),
    resume: () => post("resume"),
    leave: () => api.post(`${path}/leave`),
    hint: () => api.get(`${path}/hint`, { signal }),
    rematch: () => api.create(`${path}/rematch`),
    async togglePace() {
      const pace = latest.pace === "normal" ? "fast" : "normal";
      await expectNews(api.patch(path, { pace }, { signal }));
      remember("pace", pace);
    },
    /** The server sorts, as it knows which cards are trumps. Gives the new order. */
    toggleSort() {
      sort = sort === "suit" ? "rank" : "suit";
      remember("sort", sort);
      stream.restart();
      return sort;
    },
  };
}
