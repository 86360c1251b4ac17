// Play now: what to queue for, and then the wait.

import { button, fill, h, redraw } from "../draw/dom.js";
import { knownPlayers } from "../people/known.js";
import { stopwatch } from "../shell/countdown.js";
import { from } from "../shell/features.js";
import { attempt, report, sentenceFor } from "../shell/notices.js";
import { ensurePlayer, session } from "../shell/session.js";
import { recall, remember } from "../shell/storage.js";
import { labelled, select, way } from "../shell/widgets.js";
import { joinQueue, leaveQueue, queue, showingQueue, waitingSince } from "./queue.js";

/** The game is the one chosen in `options`, less any house rules, which strangers cannot agree on. */
export function playNow({ signal, options }) {
  const usual = recall("queue", {});
  const friend = select([["", "Anyone"]], "");
  const mayRate = from("rated play").length > 0;
  const checked = Boolean(mayRate && usual.rated && session.player && !session.player.guest);
  const rated = h("input", { type: "checkbox", role: "switch", id: "rated", checked });
  const status = h("p", { class: "wait", role: "status" });
  const problem = h("p", { class: "problem", role: "alert" });
  const clock = h("span");
  const waiting = h("div", { class: "row waiting" }, clock, status);

  const join = attempt(
    async () => {
      fill(problem);
      await ensurePlayer();
      const wishes = { preset: options.preset().id, rated: rated.checked };
      await joinQueue({ ...wishes, with: friend.value || null });
      remember("queue", wishes);
    },
    (error) => {
      const register = h("a", { href: "#/account" }, "Register");
      const unrated = error.errors?.[0]?.reason_code === "preset_not_rated";
      const sentence = unrated ? "A rated game is Standard or Quick." : sentenceFor(error);
      fill(problem, sentence, " ", error.code === "registration_required" && register);
    },
  );
  const play = button("Play now", join);
  const cancel = button("Cancel", leaveQueue);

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
    for (const control of [friend, rated]) control.disabled = Boolean(ticket);
    if (ticket) [rated.checked, friend.value] = [ticket.rated, ticket.with ?? ""];
    waiting.hidden = !ticket;
    redraw(clock, [ticket?.id], () => ticket && stopwatch(waitingSince(), "Time waited"));
    redraw(status, [ticket?.id], () => ticket && [waitSentence(ticket), withoutHouseRules(options.preset())]);
  }

  if (session.player) knownPlayers({ signal }).then(addFriends, report);
  queue.addEventListener("change", draw, { signal });
  showingQueue(signal);
  draw();
  const ratedSwitch = mayRate && h("div", { class: "toggle" }, rated, h("label", { for: "rated" }, "Rated"));
  const named = { class: "row play-now", role: "group", "aria-label": "For Play now" };
  return {
    way: way([play, cancel], "With strangers"),
    status: [waiting, problem],
    options: h("div", named, labelled("Partner for Play now", friend), ratedSwitch),
  };
}

const withoutHouseRules = ({ name, changed }) => changed && ` It is ${name}, without your house rules.`;

function waitSentence({ rated, with: partner }) {
  if (partner) return "Your partner must pick you too, with the same options.";
  if (rated) return "Looking for three more people. A rated game has no bots.";
  return "Looking for players. Bots soon take any empty seats.";
}
