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
/** Whether closing this tab takes the player out of the queue. */
let askedHere = false;
let onShow = false;
let requests = Promise.resolve();

/** One request at a time, or a renewal could overtake Cancel and queue the player again. */
function inTurn(request) {
  const answer = requests.then(request);
  requests = answer.catch(() => {});
  return answer;
}

const ask = (wishes) => api.post("/queue", wishes, { repeatable: true });

const wishesOf = ({ preset, rated, with: partner }) => ({ preset, rated, with: partner });

export const joinQueue = (wishes) =>
  inTurn(async () => {
    closed.clear(); // the answer may be an old ticket that waits again
    const ticket = await ask(wishes);
    askedHere = true;
    if (ticket.status === "matched") {
      const kind = ticket.rated ? "game" : "unrated game";
      notify(`You still have a seat in this ${kind}. Finish it or leave it to queue again.`, "warning");
    }
    take(ticket);
  });

/** The server sends back only those who had looked at their cards. This page is here too. */
export const returnToQueue = attempt(async ({ id, you, forfeits }) => {
  if (!you || forfeits.some(({ seat }) => seat === you.seat)) return;
  const latest = await api.get("/queue");
  if (latest.game !== id) return;
  await joinQueue(wishesOf(latest));
  sayReturned();
});

const sayReturned = () => notify("You are back in the queue, in your old place.");

/** Whether a ticket that had closed is waiting again. */
const checkReturn = () =>
  inTurn(async () => {
    closed.clear();
    const latest = await api.get("/queue");
    if (latest.status !== "waiting" || queue.ticket) return false;
    askedHere = true;
    take(latest);
    return true;
  });

// A closed tab must not be matched. A reload looks the same from here, so the place is kept for it.
addEventListener("pagehide", () => {
  if (!queue.ticket || !askedHere) return;
  remember("kept", { ...queue.ticket, until: Date.now() + 60_000 });
  const headers = { Authorization: `Bearer ${api.token}` };
  fetch("/api/v1/queue?keep_place=true", { method: "DELETE", headers, keepalive: true });
});
addEventListener("pageshow", ({ persisted }) => {
  const cameBack = persisted || performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  const kept = recall("kept");
  if (!cameBack || !(kept?.until > Date.now()) || !api.token) return;
  remember("kept", null);
  joinQueue(wishesOf(kept)).catch(report);
});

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
    const latest = await api.get("/queue").catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (!queue.ticket) return;
    // A restore can lose a ticket, and leave none or an older one.
    const older = latest?.id !== queue.ticket.id && latest?.expires_at < queue.ticket.expires_at;
    if (!latest || older) return take({ ...queue.ticket, status: "expired" });
    take(latest.status === "waiting" ? await ask(wishesOf(latest)) : latest);
  }).catch(report);
}

/** A ticket from the player's stream, which may be from before a reload or from another tab. */
export function hearTicket(ticket) {
  const ours = ticket.id === queue.ticket?.id;
  if (ticket.status !== "waiting") closed.set(ticket.id, ticket);
  if (ours) return take(ticket);
  if (ticket.status !== "waiting") return;
  // Either this is old news, or the ticket's game came to nothing.
  if (closed.has(ticket.id)) return void checkReturn().then((is) => is && sayReturned(), report);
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
