// What must compile against the generated types, and what must not. It is never run.

import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

type Schemas = components["schemas"];

export async function theReadmesRequests(game_id: string) {
  const [api, params] = [createClient<paths>(), { path: { game_id } }];
  await api.POST("/api/v1/auth/guest", { body: { display_name: "Ada" } });
  await api.POST("/api/v1/games", { body: { pace: "instant" } });
  await api.POST("/api/v1/games/{game_id}/look", { params });
  await api.POST("/api/v1/games/{game_id}/bids", { params, body: { tricks: 3 } });
  const { data: view } = await api.GET("/api/v1/games/{game_id}", { params });
  const card = view!.you!.legal_cards[0];
  await api.POST("/api/v1/games/{game_id}/plays", { params, body: { card } });
  // @ts-expect-error
  await api.POST("/api/v1/games", { body: { pace: "instnat" } });
  // @ts-expect-error
  await api.POST("/api/v1/games/{game_id}/bids", { params, body: {} });
}

export function numberIn(message: Schemas["GameStreamMessage"] | Schemas["PlayerStreamMessage"]): number {
  switch (message.event) {
    case "message":
      return message.data.type === "bid_made" ? message.data.data.tricks : message.data.seq;
    case "view": {
      const { seats, teams, turn, winner } = message.data;
      return winner ? teams[winner].score : seats[turn!.seat].tricks_won;
    }
    case "heartbeat":
      return Date.parse(message.data.now);
    case "end":
      return message.data.version;
    case "reset":
      return message.data.version ?? 0;
    case "your_turn":
      return message.data.turn;
    case "invite":
      return message.data.turn_seconds ?? 0;
    case "ticket":
      return Date.parse(message.data.expires_at);
    default:
      // @ts-expect-error
      return message.data.version;
  }
}

export const later: [Schemas["GameView"]["phase"], Schemas["Problem"]["code"]] = ["new", "new"];
