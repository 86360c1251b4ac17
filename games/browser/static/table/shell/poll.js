// Keeping up with what no stream tells of, such as a club's members.

import { attempt } from "./notices.js";

const EVERY_MS = 4000;

/** Call `refresh` every few seconds while the tab is in view, and as it comes back into view. */
export function poll(refresh, { signal, onError = () => {} }) {
  if (signal.aborted) return;
  const once = attempt(refresh, onError);
  const ifInView = () => document.hidden || once();
  const timer = setInterval(ifInView, EVERY_MS);
  document.addEventListener("visibilitychange", ifInView, { signal });
  signal.addEventListener("abort", () => clearInterval(timer));
}
