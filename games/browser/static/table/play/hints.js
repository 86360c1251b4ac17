// Asking the expert. A hint belongs to one turn, and is dropped when the table moves on.

import { announce, report } from "../shell/notices.js";

const THINKING = "The expert is thinking…";
const WARMING_UP = "Hints are warming up. Yours will appear here in a moment.";

/** `fetchHint(options)` makes the request, and `onChange()` hears when there is more to draw. */
export function createHints({ signal, fetchHint, onChange }) {
  let hint = null;
  let request = null;

  function show(next) {
    const news = next && next.reason !== THINKING && next.reason !== hint?.reason;
    if (news) announce(next.reason);
    hint = next;
    onChange();
  }

  async function ask(turn) {
    if (hint?.turn === turn) return;
    const mine = (request = new AbortController());
    show({ turn, reason: THINKING });
    const onBusy = () => show({ turn, reason: WARMING_UP });
    const answer = await fetchHint({ signal: mine.signal, onBusy }).catch(report);
    if (!mine.signal.aborted) show(answer ?? null);
  }

  /** The hint for this turn, if there is one. */
  function at(turn) {
    if (hint && hint.turn !== turn) {
      request.abort();
      hint = null;
    }
    return hint;
  }

  signal.addEventListener("abort", () => request?.abort());
  return { ask, at };
}
