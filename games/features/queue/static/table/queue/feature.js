import { offer } from "../shell/features.js";
import { refreshInbox } from "../shell/inbox.js";
import { playNow } from "./play-now.js";
import { hearTicket, queue, renewTicket, returnToQueue, setTicket } from "./queue.js";

offer("home ways", playNow);
offer("waiting", () => queue.ticket);
offer("another player", () => setTicket(null));
offer("game over", (view) => view.end_reason === "no_show" && returnToQueue(view));
offer("message", (name, data) => {
  if (name === "ticket") hearTicket(data);
  if (name === "heartbeat" || name === "reset") renewTicket();
});
queue.addEventListener("change", refreshInbox);
