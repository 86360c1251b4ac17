// node server.js PORT DATABASE_URL
const { PostgresStore } = require("bgio-postgres");
const { Server } = require("boardgame.io/server");
const { Spades } = require("./game");

const [port, databaseUrl] = process.argv.slice(2);
const db = new PostgresStore(databaseUrl, { logging: false });
// `port` goes to Node's listen(), so it can name the host too.
Server({ games: [Spades], db, origins: [] }).run({ port: { host: "127.0.0.1", port: +port } });
