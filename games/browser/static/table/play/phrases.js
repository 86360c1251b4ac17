// Set phrases: saying one, and showing each on its seat for a moment unless they are muted.

import { button, fill, h } from "../draw/dom.js";
import { PHRASES } from "../draw/words.js";
import { blocked, loadBlocks } from "../people/known.js";
import { openDialog } from "../shell/dialog.js";
import { attempt, report } from "../shell/notices.js";
import { recall, remember } from "../shell/storage.js";

const SHOWN_MS = 4000;

/** `onSay(phrase)` sends one, and `onChange()` hears when `said` has lost one. */
export function createPhrases({ signal, onSay, onChange }) {
  /** What each seat is saying now. */
  const said = {};
  const timers = {};
  let blocks = null;

  function open() {
    const send = attempt((phrase) => {
      dialog.close();
      return onSay(phrase);
    });
    const choices = Object.entries(PHRASES).map(([id, words]) => button(words, () => send(id)));
    const label = () => (recall("muted") ? "Unmute phrases" : "Mute phrases");
    const mute = button(label(), () => {
      remember("muted", !recall("muted"));
      fill(mute, label());
      Object.keys(said).forEach(hush);
    });
    const dialog = openDialog("Say something", h("div", { class: "phrases" }, choices), mute);
    dialog.classList.add("saying");
  }

  function hush(seat) {
    delete said[seat];
    onChange();
  }

  /** Takes in the phrases among `events`, and gives the events without those that are muted. */
  function hear(view, events) {
    if (view.mode !== "solo") blocks ??= loadBlocks({ signal }).catch(report);
    const muted = (seat) =>
      seat !== view.you?.seat && (recall("muted") || blocked.has(view.seats[seat].player?.id));
    const heard = events.filter(({ type, data }) => type !== "said" || !muted(data.seat));
    for (const { data } of heard.filter(({ type }) => type === "said")) {
      said[data.seat] = PHRASES[data.phrase];
      clearTimeout(timers[data.seat]);
      timers[data.seat] = setTimeout(hush, SHOWN_MS, data.seat);
    }
    return heard;
  }
  return { said, open, hear };
}
