// A browser gives all its tabs six connections to one host, and a stream holds one for good.

/**
 * Keep `open(signal)` running while it is wanted and the tab is in view; `evenHidden()` may lift
 * the second condition. Call `refresh()` when either answer may have changed.
 */
export function keepStream({ open, wanted = () => true, evenHidden = () => false, signal }) {
  let running = null;

  function stop() {
    running?.abort();
    running = null;
  }

  function refresh() {
    if (signal?.aborted || !wanted() || (document.hidden && !evenHidden())) return stop();
    if (running) return;
    running = new AbortController();
    open(running.signal);
  }

  function restart() {
    stop();
    refresh();
  }

  document.addEventListener("visibilitychange", refresh, { signal });
  signal?.addEventListener("abort", stop);
  return { refresh, restart };
}
