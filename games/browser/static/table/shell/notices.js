// Telling the player things: aloud, in a notice, or with a question.

import { button, fill, h } from "../draw/dom.js";
import { showModal } from "./dialog.js";

const NOTICE_MS = 8000;
const LINES_KEPT = 12;
const BUSY = "The server is busy. Trying again…";

const announcer = document.getElementById("announcer");
const notice = document.getElementById("notice");
const connection = document.getElementById("connection");
let noticeTimer;
let connectionTimer;

/** Say something to a screen reader. Lines are added, so that a new one cuts no other short. */
export function announce(sentence) {
  announcer.append(h("p", null, sentence));
  if (announcer.children.length > LINES_KEPT) announcer.firstElementChild.remove();
}

export function notify(sentence, tone = "plain") {
  clearTimeout(noticeTimer);
  fill(notice, h("p", { class: `toast ${tone}` }, sentence));
  noticeTimer = setTimeout(() => fill(notice), NOTICE_MS);
}

export function sentenceFor(error) {
  return error.errors?.length ? error.errors.map((each) => each.detail).join(" ") : error.message;
}

export function report(error) {
  // The first is a screen being left, and the session speaks for the second.
  if (error.name === "AbortError" || error.code === "not_authenticated") return;
  if (error.name !== "ApiError") console.error(error);
  notify(sentenceFor(error), "bad");
}

/** Wrap an action for a button: one at a time, and a failure becomes a sentence. */
export function attempt(action, onError = report) {
  let busy = false;
  return async (...details) => {
    if (busy) return;
    busy = true;
    try {
      await action(...details);
    } catch (error) {
      onError(error);
    } finally {
      busy = false;
    }
  };
}

export function showConnection(connected, error) {
  clearTimeout(connectionTimer);
  const trouble = error?.busy ? BUSY : "Connection lost. Reconnecting…";
  const sentence = connected ? "Connected again." : trouble;
  fill(connection, h("p", { class: `toast ${connected ? "plain" : "warning"}` }, sentence));
  if (connected) connectionTimer = setTimeout(() => fill(connection), 2000);
}

/** Have `send(options)`, which is not repeatable in an outage, wait for a busy server. */
export async function patiently(send) {
  try {
    return await send({ onBusy: () => notify(BUSY, "warning") });
  } finally {
    if (notice.textContent === BUSY) fill(notice);
  }
}

/** Ask before something that cannot be undone. Gives whether the player agreed. */
export async function confirmed(question, yes) {
  return (await chosen(question, { yes })) === "yes";
}

/** `answers` maps values to their buttons' words. Gives the value picked, or null for Cancel. */
export function chosen(question, answers) {
  const answer = ([value, words]) => button(words, () => dialog.close(value), { class: "danger" });
  const cancel = button("Cancel", () => dialog.close());
  const dialog = showModal(
    { "aria-labelledby": "question" },
    h("p", { id: "question" }, question),
    h("div", { class: "row" }, cancel, Object.entries(answers).map(answer)),
  );
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue || null));
  });
}
