// node players.js URL TABLES MOVES
// Seats four players at each table and prints "seated". After a line on standard input, each table
// makes MOVES moves, and it prints how many were made in all. It leaves when that input closes.
const { once } = require("node:events");
const { io } = require("socket.io-client");
const { SEATS, isBidding, legalCards } = require("./game");

const [url, tableCount, movesEach] = process.argv.slice(2);

async function post(path, body) {
  const answer = await fetch(`${url}/games/spades${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!answer.ok) throw new Error(`${path}: ${await answer.text()}`);
  return answer.json();
}

// A bare socket: boardgame.io's own client would spend the shared cores on its copy of the game.
async function sit(matchID, playerID, credentials) {
  const socket = io(`${url}/spades`, { transports: ["websocket"], forceNew: true });
  socket.emit("sync", matchID, playerID, credentials, SEATS.length);
  const [, synced] = await once(socket, "sync");

  return () =>
    new Promise((finish) => {
      function answer({ G, ctx, _stateID: moves }) {
        if (moves >= +movesEach) return finish(moves);
        if (ctx.currentPlayer !== playerID) return;
        const [type, choice] = isBidding(G) ? ["bid", 3] : ["play", legalCards(G, playerID)[0]];
        const payload = { type, args: [choice], playerID, credentials };
        socket.emit("update", { type: "MAKE_MOVE", payload }, moves, matchID, playerID);
      }
      socket.on("update", (_, state) => answer(state));
      answer(synced.state);
    });
}

async function openTable() {
  const { matchID } = await post("/create", { numPlayers: SEATS.length });
  // All join before any connects: a connection saves the seating too, and can undo a join.
  const joined = [];
  for (const playerID of SEATS.map(String)) {
    const answer = await post(`/${matchID}/join`, { playerID, playerName: "Guest" });
    joined.push([playerID, answer.playerCredentials]);
  }
  const players = await Promise.all(joined.map((player) => sit(matchID, ...player)));
  return async () => Math.min(...(await Promise.all(players.map((play) => play()))));
}

async function main() {
  const told = once(process.stdin.on("end", process.exit), "data");
  const tables = await Promise.all(Array.from({ length: +tableCount }, openTable));
  console.log("seated");
  await told;
  const moves = await Promise.all(tables.map((play) => play()));
  console.log(moves.reduce((a, b) => a + b));
}

main();
