// A client for the Spades API: the token, safe retries, and streams that resume.
// It imports nothing and touches no page, so it can be copied into any browser or Node project.

const REQUEST_MS = 30_000;
/** Heartbeats come at least every 15 seconds, so a stream this quiet is dead. */
const SILENCE_MS = 25_000;
const XHR_STREAM_CHARACTERS = 1_000_000;
const OUTAGES = [0, 502, 503, 504];

/** A refusal or a failure. `message` is a sentence to show; `status` is 0 if nothing answered. */
export class ApiError extends Error {
  constructor({ status, code, detail, errors, reason_code, reason_params }, retryAfter = 0) {
    super(detail);
    Object.assign(this, { name: "ApiError", status, code, errors: errors ?? [], retryAfter });
    Object.assign(this, { reason_code: reason_code ?? code, reason_params: reason_params ?? {} });
    /** The server is there, but turned the request away and said when to ask again. */
    this.busy = status === 503 && retryAfter > 0;
  }
}

export class SpadesClient {
  #skew = 0;
  #connected = true;
  #retrying = new Set();
  /** For each stream, its path and what its reader holds. */
  #following = new Map();

  /**
   * `onSignedOut()` is called when the server no longer accepts the token, `onSuspended(until)`
   * when its player is suspended, and `onConnection(connected, error)` when retrying begins and ends.
   * A request is retried for `patienceMs`, and a stream for ever. `transport` carries both.
   */
  constructor({ origin = "", token = null, patienceMs = 60_000, ...more } = {}) {
    const { transport = fetchTransport, onSignedOut, onSuspended, onConnection } = more;
    Object.assign(this, { origin, token, patienceMs, transport });
    Object.assign(this, { onSignedOut, onSuspended, onConnection });
  }

  /** The server's time in milliseconds, for countdowns that a wrong local clock cannot upset. */
  now() {
    return Date.now() + this.#skew;
  }

  /** `route` is under `/auth`, such as `guest` or `login`. Keeps the token, and gives the player. */
  async signIn(route, body, options) {
    const { token, player } = await this.post(`/auth/${route}`, body, options);
    this.token = token;
    return player;
  }

  get(path, options) {
    return this.request("GET", path, { repeatable: true, ...options });
  }

  post(path, body = {}, options = {}) {
    return this.request("POST", path, { body, ...options });
  }

  patch(path, body, options) {
    return this.request("PATCH", path, { body, repeatable: true, ...options });
  }

  delete(path, options) {
    return this.request("DELETE", path, options);
  }

  /** Make a game, a club or the like. However often it has to be sent, the key makes it one. */
  create(path, body = {}, options = {}) {
    const headers = { "Idempotency-Key": randomHex(16) };
    return this.post(path, body, { headers, repeatable: true, ...options });
  }

  /** Bid or play at the view's turn. The turn number is what makes sending it again safe. */
  move(view, route, move, options) {
    const body = { ...move, turn: view.turn.number };
    return this.post(`/games/${view.id}/${route}`, body, { repeatable: true, ...options });
  }

  /** One page of a list. Its `next` is a path for this client, or null. */
  async page(path, options) {
    const { results, next } = await this.get(path, options);
    // Only the query is taken: behind a proxy the server may not know its own public address.
    return { results, next: next && path.split("?")[0] + new URL(next).search };
  }

  /** Every row of a list. */
  async all(path, options) {
    const { results, next } = await this.page(path, options);
    return next ? results.concat(await this.all(next, options)) : results;
  }

  /**
   * Gives the answer's JSON, or throws an ApiError. What is `repeatable` is retried in an outage.
   * With `onBusy(error)`, any request waits out a busy server, and that hears of each wait.
   * With `minimal`, all that comes of a view is its `id` and `revision`.
   */
  async request(method, path, options = {}) {
    const { body, query, repeatable = false, minimal = false, onBusy, signal } = options;
    const headers = { ...(minimal && { Prefer: "return=minimal" }), ...options.headers };
    const giveUp = Date.now() + this.patienceMs;
    const job = Symbol(path);
    try {
      for (let tries = 0; ; tries += 1) {
        const line = openLine(signal, REQUEST_MS);
        try {
          const answer = await this.#send(method, path, { body, headers, query, line, job });
          return this.#noteView(await dataIn(answer, path));
        } catch (cause) {
          signal?.throwIfAborted();
          const error = asApiError(cause);
          const waiting = error.busy && onBusy;
          const retry = waiting || (repeatable && OUTAGES.includes(error.status));
          if (!retry || Date.now() > giveUp) throw error;
          if (waiting) onBusy(error);
          else this.#note(job, error);
          await backOff(tries, error, signal);
        } finally {
          line.close();
        }
      }
    } finally {
      this.#retrying.delete(job);
    }
  }

  /**
   * Follow a stream until it ends or `signal` aborts, resuming after the last event received.
   * `onMessage(name, data)` gets log events under the name `event`, and `onOpen()` hears of each
   * connection. Only a view's changes cross the network, and `onMessage` gets the view whole.
   * Rejects with an ApiError if the server refuses for good.
   * To carry on from a view, give its `version` as `after`, its `log_hash` and its `revision`.
   * At `reset`, drop all that you hold of the game: its events come again from the first.
   */
  async follow(path, { after, log_hash, revision = 0, query, signal, onMessage, onOpen }) {
    const job = Symbol(path);
    const held = { after, log_hash, revision };
    this.#following.set(job, { path, held });
    try {
      for (let tries = 0; !signal?.aborted; tries += 1) {
        const line = openLine(signal, SILENCE_MS);
        let error = null;
        try {
          const lean = path.includes("/games/") && { views: "changes" };
          const asked = { ...lean, ...query, ...held, revision: held.revision || null };
          const answer = await this.#send("GET", path, { query: asked, line, job });
          onOpen?.();
          for await (const { name, id, data } of withWholeViews(messagesOf(answer, line))) {
            tries = 0;
            held.after = id ?? held.after;
            if (name === "reset") Object.assign(held, { log_hash: null, revision: 0 });
            if (name === "view") held.log_hash = this.#noteView(data).log_hash;
            if (name === "heartbeat") this.#skew = Date.parse(data.now) - Date.now();
            deliver(onMessage, name, data);
            if (name === "end" || signal?.aborted) return;
            // An answer has shown more than the stream, and only the server can say if it is lost.
            if (name === "heartbeat" && data.revision && data.revision < held.revision) break;
          }
        } catch (cause) {
          if (signal?.aborted) return;
          error = asApiError(cause);
          if (error.status >= 400 && error.status < 500 && error.status !== 429) throw error;
        } finally {
          line.close();
        }
        if (error) this.#note(job, error);
        await backOff(tries, error, signal);
      }
    } finally {
      this.#retrying.delete(job);
      this.#following.delete(job);
    }
  }

  #noteView(data) {
    for (const { path, held } of this.#following.values()) {
      const followed = path.startsWith(`/games/${data?.id}/`);
      if (followed && data.revision > held.revision) held.revision = data.revision;
    }
    return data;
  }

  async #send(method, path, { body, headers, query = {}, line, job }) {
    const { token } = this;
    const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
    const tail = `${search}` && (path.includes("?") ? "&" : "?") + search;
    const answer = await this.transport(`${this.origin}/api/v1${path}${tail}`, {
      method,
      signal: line.signal,
      body: body && JSON.stringify(body),
      headers: {
        ...(body && { "Content-Type": "application/json" }),
        ...(token && { Authorization: `Bearer ${token}` }),
        ...headers,
      },
    });
    if (answer.status < 500) this.#note(job, null);
    if (answer.status < 300) return answer;
    const error = await refusalIn(answer);
    if (error.code !== "not_authenticated" || !token || token !== this.token) throw error;
    if (error.reason_code === "suspended") {
      this.onSuspended?.(error.reason_params.until); // the token is good again once that ends
    } else {
      this.token = null;
      this.onSignedOut?.();
    }
    throw error;
  }

  #note(job, error) {
    if (error) this.#retrying.add(job);
    else this.#retrying.delete(job);
    const connected = this.#retrying.size === 0;
    if (connected === this.#connected) return;
    this.#connected = connected;
    this.onConnection?.(connected, error);
  }
}

/** Unlike `crypto.randomUUID`, this also works on a page served over plain HTTP. */
export function randomHex(bytes) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A transport sends one request, and once the headers have come gives `{status, header(name),
 * pieces}`, where `pieces` yields the body's text as it arrives. It rejects if the line fails.
 */
export async function fetchTransport(url, request) {
  // With a cache, a browser would queue this behind the same stream in another tab.
  const { status, headers, body } = await fetch(url, { ...request, cache: "no-store" });
  async function* pieces() {
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let piece; reader && !(piece = await reader.read()).done; ) yield piece.value;
  }
  return { status, header: (name) => headers.get(name), pieces: pieces() };
}

/** For where `fetch` cannot stream, as in React Native. */
export async function xhrTransport(url, { method, headers, body, signal }) {
  const xhr = new XMLHttpRequest();
  let wake = () => {};
  xhr.onreadystatechange = xhr.onprogress = () => wake();
  async function until(arrived) {
    while (!arrived() && xhr.readyState !== xhr.DONE && !signal.aborted) {
      await new Promise((resolve) => (wake = resolve));
    }
    if (signal.aborted || !xhr.status) throw new Error("The request failed.");
  }
  signal.addEventListener("abort", () => (xhr.abort(), wake()));
  xhr.open(method, url);
  for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
  if (!signal.aborted) xhr.send(body);
  await until(() => xhr.readyState >= xhr.HEADERS_RECEIVED);
  const header = (name) => xhr.getResponseHeader(name);
  // It keeps all that it has read, so a long stream is dropped now and then, and resumes.
  const most = header("Content-Type")?.includes("event-stream") ? XHR_STREAM_CHARACTERS : Infinity;
  async function* pieces() {
    for (let read = 0; read < most; ) {
      await until(() => xhr.responseText.length > read);
      const piece = xhr.responseText.slice(read);
      if (!piece) return;
      read += piece.length;
      yield piece;
    }
  }
  return { status: xhr.status, header, pieces: pieces() };
}

async function jsonIn(answer) {
  let text = "";
  for await (const piece of answer.pieces) text += piece;
  return JSON.parse(text);
}

function dataIn(answer, path) {
  if (answer.status !== 204) return jsonIn(answer);
  const revision = answer.header("X-Revision");
  const [, id] = (answer.header("Location") ?? path).match(/\/games\/([^/?]+)/) ?? [];
  return revision && { id, revision: Number(revision) };
}

async function refusalIn(answer) {
  const { status } = answer;
  const problem = await jsonIn(answer).catch(() => null); // a proxy's error page is not JSON
  const plain = { code: "server_error", detail: `The server answered with error ${status}.` };
  return new ApiError({ ...plain, ...problem, status }, Number(answer.header("Retry-After")));
}

function asApiError(cause) {
  if (cause instanceof ApiError) return cause;
  return new ApiError({ status: 0, code: "unreachable", detail: "The server cannot be reached." });
}

/** A listener's own bug is reported as one, and not mistaken for a broken connection. */
function deliver(listener, name, data) {
  try {
    listener(name, data);
  } catch (bug) {
    setTimeout(() => {
      throw bug;
    });
  }
}

/** One attempt's abort signal. It fires with the caller's, on going offline, or after silence. */
function openLine(signal, quietMs) {
  const attempt = new AbortController();
  let timer;
  const close = () => {
    clearTimeout(timer);
    attempt.abort();
  };
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(close, quietMs);
  };
  heard();
  signal?.addEventListener("abort", close, { signal: attempt.signal });
  globalThis.addEventListener?.("offline", close, { signal: attempt.signal });
  if (signal?.aborted) close();
  return { signal: attempt.signal, heard, close };
}

/** Wait longer each time, with jitter so that a restarted server is not stampeded. */
function backOff(tries, error, signal) {
  const pause = Math.min(250 * 2 ** tries, 4000) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      globalThis.removeEventListener?.("online", wake);
      resolve();
    };
    const timer = setTimeout(wake, pause + (error?.retryAfter || 0) * 1000);
    signal?.addEventListener("abort", wake);
    globalThis.addEventListener?.("online", wake);
  });
}

/** Server-sent events. EventSource cannot send the token, or tell a refusal from an outage. */
async function* messagesOf(answer, line) {
  let unread = "";
  for await (const text of answer.pieces) {
    line.heard();
    const blocks = (unread + text).split(/\r?\n\r?\n/);
    unread = blocks.pop();
    for (const block of blocks) {
      const lines = block.split(/\r?\n/).map((text) => text.match(/^(\w+): ?(.*)$/s));
      const fields = Object.fromEntries(lines.filter(Boolean).map((found) => found.slice(1)));
      if (fields.data) {
        yield { name: fields.event ?? "event", id: fields.id, data: JSON.parse(fields.data) };
      }
    }
  }
}

async function* withWholeViews(messages) {
  let view;
  for await (const message of messages) {
    if (message.name === "view") view = message.data;
    else if (message.name === "changes") view = withChanges(view, message.data);
    else {
      yield message;
      continue;
    }
    // A copy, since the next changes are to what was sent, whatever a listener does with it.
    yield { name: "view", data: JSON.parse(JSON.stringify(view)) };
  }
}

const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

/** An object holds only its changed fields. Anything else replaces what was there. */
export function withChanges(old, changes) {
  if (!isObject(old) || !isObject(changes)) return changes;
  const changed = ([name, value]) => [name, withChanges(Object.hasOwn(old, name) && old[name], value)];
  return { ...old, ...Object.fromEntries(Object.entries(changes).map(changed)) };
}
