// Sign in, find a game in the queue, and play it from the stream: `node dist/play.js SERVER`.

import { setTimeout as sleep } from "node:timers/promises";
import { EventSourceParserStream } from "eventsource-parser/stream";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

type Schemas = components["schemas"];
type View = Schemas["GameView"];
/** What this client has of a game. With it, the server can tell if a restore has lost any. */
type Held = { after: number; log_hash?: string; revision: number };

/** The server sends a heartbeat every 15 seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 30_000;
const PAUSE_MS = 200;

const api = createClient<paths>({ baseUrl: process.argv[2] });

class Refused extends Error {
  constructor(readonly status: number, problem: unknown) {
    super(JSON.stringify(problem));
  }
}

async function waitOrThrow({ status, headers }: Response, problem: unknown) {
  if (status !== 429 && status < 500) throw new Refused(status, problem);
  await sleep(1000 * Number(headers.get("Retry-After") ?? 1));
}

/** Send a request until it is answered. It must be one that is safe to repeat. */
async function call<Answer>(
  send: (signal: AbortSignal) => Promise<{ data?: Answer; error?: unknown; response: Response }>,
): Promise<Answer> {
  while (true) {
    const answer = await send(AbortSignal.timeout(SILENCE_MS)).catch(() => null);
    if (answer?.data) return answer.data;
    await (answer ? waitOrThrow(answer.response, answer.error) : sleep(PAUSE_MS));
  }
}

async function signIn() {
  const body = { display_name: "Ada" };
  const { token } = await call((signal) => api.POST("/api/v1/auth/guest", { body, signal }));
  api.use({ onRequest: ({ request }) => request.headers.set("Authorization", `Bearer ${token}`) });
}

/** Asking again keeps the place in the queue, and gives the game once there is one. */
async function findGame(): Promise<string> {
  while (true) {
    const body = { preset: "quick" } as const;
    const { game } = await call((signal) => api.POST("/api/v1/queue", { body, signal }));
    if (game) return game;
    await sleep(1000);
  }
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  value !== null && typeof value === "object" && !Array.isArray(value);

/** An object holds only its changed fields. Anything else replaces what was there. */
function withChanges(old: unknown, changes: unknown): unknown {
  if (!isObject(old) || !isObject(changes)) return changes;
  const changed = Object.entries(changes).map(([name, to]) => [name, withChanges(old[name], to)]);
  return { ...old, ...Object.fromEntries(changed) };
}

/** The game's messages until its end, with no gap however often the line drops. */
async function* follow(game_id: string, held: Held): AsyncGenerator<Schemas["GameStreamMessage"]> {
  while (true) {
    const line = new AbortController();
    const silence = setTimeout(() => line.abort(), SILENCE_MS);
    try {
      const { data, error, response } = await api.GET("/api/v1/games/{game_id}/stream", {
        params: { path: { game_id }, query: { ...held, views: "changes" } },
        parseAs: "stream",
        signal: line.signal,
      });
      if (!data) await waitOrThrow(response, error);
      const text = data?.pipeThrough(new TextDecoderStream());
      let whole: unknown;
      for await (const sent of text?.pipeThrough(new EventSourceParserStream()) ?? []) {
        silence.refresh();
        if (sent.event === "end") return;
        const fields = { event: sent.event ?? "message", id: sent.id, data: JSON.parse(sent.data) };
        if (sent.event === "view") whole = fields.data;
        if (sent.event === "changes") {
          Object.assign(fields, { event: "view", data: (whole = withChanges(whole, fields.data)) });
        }
        const message = fields as Schemas["GameStreamMessage"];
        if (message.event === "message") {
          held.after = message.data.seq;
        } else if (message.event === "view") {
          const { log_hash, revision } = message.data;
          if (revision < held.revision) continue; // an answer was newer
          Object.assign(held, { log_hash, revision });
        } else if (message.event === "reset") {
          Object.assign(held, { after: 0, log_hash: undefined, revision: 0 });
        } else if (message.event === "heartbeat") {
          // An answer showed more than the stream, and may be lost.
          if ((message.data.revision ?? Infinity) < held.revision) break;
        }
        yield message;
      }
    } catch (error) {
      if (error instanceof Refused) throw error;
    } finally {
      clearTimeout(silence);
    }
    console.log("Reconnecting after event", held.after);
    await sleep(PAUSE_MS);
  }
}

/** The numbers of the turn and of the hand are what make each request safe to repeat. */
async function move(view: View, you: Schemas["You"], turn: number): Promise<View> {
  const params = { path: { game_id: view.id } };
  if (view.phase === "playing") {
    const body = { card: you.legal_cards[0], turn };
    return call((signal) => api.POST("/api/v1/games/{game_id}/plays", { params, body, signal }));
  }
  if (view.phase === "passing") {
    const body = { cards: (you.cards ?? []).slice(0, you.pass_count), turn };
    return call((signal) => api.POST("/api/v1/games/{game_id}/passes", { params, body, signal }));
  }
  const look = { params, body: { hand_number: view.hand_number } };
  const seen = await call((signal) => api.POST("/api/v1/games/{game_id}/look", { ...look, signal }));
  const distance = (bid: number) => Math.abs(bid - Math.max(seen.you?.sure_tricks ?? 0, 1));
  const [tricks] = you.legal_bids.toSorted((a, b) => distance(a) - distance(b));
  const body = { tricks, turn };
  return call((signal) => api.POST("/api/v1/games/{game_id}/bids", { params, body, signal }));
}

async function play(game: string) {
  const held: Held = { after: 0, revision: 0 };
  for await (const { event: name, data } of follow(game, held)) {
    if (name === "message") {
      const card = data.type === "card_played" ? [data.data.seat, data.data.card] : [];
      console.log(data.seq, data.type, ...card);
    } else if (name === "reset") {
      console.log("The game went back, so its events come again");
    } else if (name !== "view") {
      continue;
    } else if (data.ended_at) {
      console.log("Game", data.id, data.status, "- winner:", data.winner);
    } else if (data.you && data.turn?.seat === data.you.seat) {
      try {
        held.revision = (await move(data, data.you, data.turn.number)).revision;
      } catch (error) {
        // With these the table has changed, and its view is on the way.
        if (!(error instanceof Refused && [409, 422].includes(error.status))) throw error;
      }
    }
  }
}

await signIn();
await play(await findGame());
