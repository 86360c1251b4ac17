// After a few wins against one level of bot, the next is suggested.

import { button, fill, h } from "../draw/dom.js";
import { teamOf } from "../draw/words.js";
import { attempt } from "../shell/notices.js";
import { loadLevels } from "../shell/presets.js";
import { api } from "../shell/session.js";
import { recall, remember } from "../shell/storage.js";

const A_FEW = 3;

/** It stays empty unless there is something to suggest. */
export function nextLevel(view, signal) {
  if (view.mode !== "solo" || !view.you || view.winner !== teamOf(view.you.seat)) return null;
  const element = h("p", { class: "next-level", hidden: true });
  suggest(element, view, signal).catch(() => {}); // the result reads well without it
  return element;
}

async function suggest(element, view, signal) {
  const ladder = (await loadLevels({ signal })).filter((level) => level.built_in).map(({ id }) => id);
  const place = ladder.indexOf(view.bot_level);
  const next = place >= 0 && ladder[place + 1];
  if (!next) return;
  const { wins } = await api.get(`/me/stats?mode=solo&bot_level=${view.bot_level}`, { signal });
  if (wins < A_FEW) return;
  const play = attempt(async () => {
    const levels = { bot_level: next, partner_level: ladder.indexOf(view.partner_level) > place + 1 ? view.partner_level : null };
    remember("options", { ...recall("options"), ...levels });
    const { rules, pace, hints } = view;
    location.hash = `#/game/${(await api.create("/games", { ...levels, rules, pace, hints })).id}`;
  });
  fill(element, `That makes ${wins} wins against ${view.bot_level} bots. `, button(`Try ${next} bots`, play));
  element.hidden = false;
}
