// The player's ticket in the queue. It is kept alive on every screen, until a match or Cancel.

import { button } from "../draw/dom.js";
import { removeBanner, showBanner } from "../shell/banners.js";
import { attempt, notify, report } from "../shell/notices.js";
import { api } from "../shell/session.js";
import { recall, remember } from "../shell/storage.js";

/** Fires `change` when `ticket`, the waiting one or null, does. */
export const queue = Object.assign(new EventTarget(), { ticket: null });

/** By id. The stream can tell of a ticket's end before the answer that made it has arrived. */
const closed = new Map();
let onShow = false;
let requests = Promise.resolve();

/** One request at a time, or a renewal could overtake Cancel and queue the player again. */
function inTurn(request) {
  const answer = requests.then(request);
  requests = answer.catch(() => {});
  return answer;
}

const ask = (wishes) => api.post("/queue", wishes, { repeatable: true });

export const joinQueue = (wishes) => inTurn(async () => take(await ask(wishes)));

/** A match that came first stands, and leads to its table. */
export const leaveQueue = attempt(() =>
  inTurn(async () => {
    await api.delete("/queue", { repeatable: true });
    take(await api.get("/queue"));
  }),
);

/** Call at each heartbeat: a hidden tab's timers are too slow to keep a ticket alive. */
export function renewTicket() {
  inTurn(async () => {
    if (!queue.ticket) return;
    // It may have closed unheard, and then the same request would open another.
    const latest = await api.get("/queue");
    const { preset, rated, with: partner, status } = latest;
    take(status === "waiting" ? await ask({ preset, rated, with: partner }) : latest);
  }).catch(report);
}

/** A ticket from the player's stream, which may be from before a reload or from another tab. */
export function hearTicket(ticket) {
  const ours = ticket.id === queue.ticket?.id;
  if (ticket.status !== "waiting") closed.set(ticket.id, ticket);
  if (ours) return take(ticket);
  if (closed.has(ticket.id)) return;
  take(ticket);
  renewTicket();
}

function take(heard) {
  const ticket = closed.get(heard.id) ?? heard;
  const waiting = ticket.status === "waiting";
  if (!waiting) closed.set(ticket.id, ticket);
  if (waiting && recall("queued")?.id !== ticket.id) {
    remember("queued", { id: ticket.id, since: Date.now() });
  }
  if (ticket.status === "expired") notify("Your place in the queue lapsed. Try again.", "warning");
  setTicket(waiting ? ticket : null);
  if (ticket.status === "matched") location.hash = `#/game/${ticket.game}`;
}

export function setTicket(ticket) {
  queue.ticket = ticket;
  drawBanner();
  queue.dispatchEvent(new Event("change"));
}

/** When the wait began, by this device's clock. */
export const waitingSince = () => recall("queued")?.since ?? Date.now();

/** The screen on show tells of the wait until `signal` aborts, so no banner has to. */
export function showingQueue(signal) {
  const set = (shown) => {
    onShow = shown;
    drawBanner();
  };
  set(true);
  signal.addEventListener("abort", () => set(false));
}

function drawBanner() {
  if (!queue.ticket || onShow) return removeBanner("queue");
  const name = "Looking for a game";
  const detail = "You go to the table as soon as there is one.";
  showBanner("queue", { name, headline: name, detail, actions: button("Cancel", leaveQueue) });
}
