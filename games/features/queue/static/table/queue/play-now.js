// Play now: what to queue for, and then the wait.

import { button, fill, h, redraw } from "../draw/dom.js";
import { knownPlayers } from "../people/known.js";
import { stopwatch } from "../shell/countdown.js";
import { from } from "../shell/features.js";
import { attempt, report, sentenceFor } from "../shell/notices.js";
import { ensurePlayer, session } from "../shell/session.js";
import { recall, remember } from "../shell/storage.js";
import { labelled, select } from "../shell/widgets.js";
import { joinQueue, leaveQueue, queue, showingQueue, waitingSince } from "./queue.js";

export function playNow(presets, { signal }) {
  const usual = recall("queue", {});
  const names = presets.map(({ id, name }) => [id, name]);
  const preset = select(names, usual.preset);
  const friend = select([["", "Anyone"]], "");
  const mayRate = from("rated play").length > 0;
  const checked = Boolean(mayRate && usual.rated && session.player && !session.player.guest);
  const rated = h("input", { type: "checkbox", role: "switch", id: "rated", checked });
  const status = h("p", { class: "wait", role: "status" });
  const problem = h("p", { class: "problem", role: "alert" });
  const clock = h("span");

  const join = attempt(
    async () => {
      fill(problem);
      await ensurePlayer();
      const wishes = { preset: preset.value, rated: rated.checked };
      await joinQueue({ ...wishes, with: friend.value || null });
      remember("queue", wishes);
    },
    (error) => {
      const register = h("a", { href: "#/account" }, "Register");
      fill(problem, sentenceFor(error), " ", error.code === "registration_required" && register);
    },
  );
  const play = button("Play now", join, { class: "primary large" });
  const cancel = button("Cancel", leaveQueue, { class: "large" });

  function addFriends(choices) {
    const known = [...friend.options].map(({ value }) => value);
    const fresh = choices.filter(([id]) => !known.includes(id));
    friend.append(...fresh.map(([value, name]) => h("option", { value }, name)));
    if (queue.ticket) friend.value = queue.ticket.with ?? "";
  }

  function draw() {
    const { ticket } = queue;
    const focused = [play, cancel].includes(document.activeElement);
    [play.hidden, cancel.hidden] = [Boolean(ticket), !ticket];
    if (focused) (ticket ? cancel : play).focus();
    for (const control of [preset, friend, rated]) control.disabled = Boolean(ticket);
    if (ticket) {
      [preset.value, rated.checked, friend.value] = [ticket.preset, ticket.rated, ticket.with ?? ""];
    }
    redraw(clock, [ticket?.id], () => ticket && stopwatch(waitingSince(), "Time waited"));
    redraw(status, [ticket?.id], () => ticket && waitSentence(ticket));
  }

  if (session.player) knownPlayers({ signal }).then(addFriends, report);
  queue.addEventListener("change", draw, { signal });
  showingQueue(signal);
  draw();
  return h(
    "div",
    { class: "stack play-now", role: "group", "aria-label": "Find players" },
    h("div", { class: "row" }, labelled("Rules", preset), labelled("Partner", friend)),
    h(
      "div",
      { class: "row go" },
      mayRate && h("div", { class: "toggle" }, rated, h("label", { for: "rated" }, "Rated")),
      play,
      cancel,
    ),
    h("div", { class: "row waiting" }, clock, status),
    problem,
  );
}

function waitSentence({ rated, with: partner }) {
  if (partner) return "Your partner must pick you too, with the same options.";
  if (rated) return "Looking for three more people. A rated game has no bots.";
  return "Looking for players. Bots soon take any empty seats.";
}
