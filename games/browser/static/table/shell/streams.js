// Keeping streams open. Over HTTP/1.1 a browser gives all its windows six connections to one host,
// and a stream holds one for good. So only the newest few stay open, and the rest look in.

import { randomHex } from "../api.js";

const MOST_HELD = 4;
const LOOK_EVERY_MS = 1200;
/** What is pending comes in one burst, which is over once it has been quiet for this long. */
const BURST_MS = 100;
/** A hidden tab's timers may run only once a minute. */
const [RENEW_MS, LEASE_MS] = [20_000, 90_000];
const PREFIX = "spades.stream.";

const protocol = performance.getEntriesByType("navigation")[0]?.nextHopProtocol;
const unlimited = ["h2", "h3"].includes(protocol);
/** Fires `change` when a stream starts or stops in this window. */
const here = new EventTarget();

/** The streams of all windows, each with when it started. Without storage, there seem to be none. */
function leases(change = () => {}) {
  try {
    change(localStorage);
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const all = keys.map((key) => ({ key, ...JSON.parse(localStorage[key]) }));
    const lapsed = ({ renewed }) => Math.abs(Date.now() - renewed) > LEASE_MS;
    for (const { key } of all.filter(lapsed)) localStorage.removeItem(key);
    return all.filter((each) => !lapsed(each));
  } catch {
    return [];
  }
}

/**
 * Keep `open(signal, heard)` running while it is wanted and the tab is in view; `evenHidden()` may
 * lift the second condition. Call `refresh()` when either answer may have changed. `open` calls
 * `heard()` at each message, which gives whether this connection is only a look.
 */
export function keepStream({ open, wanted = () => true, evenHidden = () => false, signal }) {
  const key = PREFIX + randomHex(8);
  let [since, running, looking, timer] = [null, null, false, null];

  const renew = () => since && leases((all) => (all[key] = JSON.stringify({ since, renewed: Date.now() })));
  const isNewer = (other) => other.since > since || (other.since === since && other.key > key);
  const mustLook = () => !unlimited && leases().filter(isNewer).length >= MOST_HELD;

  function hangUp() {
    clearTimeout(timer);
    running?.abort();
    running = null;
  }

  function connect() {
    hangUp();
    [running, looking] = [new AbortController(), mustLook()];
    open(running.signal, heard);
  }

  function heard() {
    if (!looking) return false;
    clearTimeout(timer);
    timer = setTimeout(() => {
      hangUp();
      timer = setTimeout(connect, LOOK_EVERY_MS);
    }, BURST_MS);
    return true;
  }

  function stop() {
    hangUp();
    if (!since) return;
    since = null;
    leases((all) => all.removeItem(key));
    here.dispatchEvent(new Event("change"));
  }

  function refresh() {
    if (signal?.aborted || !wanted() || (document.hidden && !evenHidden())) return stop();
    if (since) return;
    since = Date.now();
    renew();
    connect();
    here.dispatchEvent(new Event("change"));
  }

  const restart = () => (since && wanted() ? connect() : refresh());
  const makeRoom = () => since && running && looking !== mustLook() && connect();
  const renewing = setInterval(renew, RENEW_MS);
  here.addEventListener("change", makeRoom, { signal });
  addEventListener("storage", ({ key: changed }) => changed?.startsWith(PREFIX) && makeRoom(), { signal });
  // The window that the player turns to gets a stream of its own.
  addEventListener("focus", () => looking && since && (stop(), refresh()), { signal });
  addEventListener("pagehide", stop, { signal });
  addEventListener("pageshow", ({ persisted }) => persisted && refresh(), { signal });
  document.addEventListener("visibilitychange", refresh, { signal });
  signal?.addEventListener("abort", () => (clearInterval(renewing), stop()));
  return { refresh, restart };
}
