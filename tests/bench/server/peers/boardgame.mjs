// The game on boardgame.io, in memory, over WebSocket alone.
import { createRequire } from "node:module";

import { checkResult, choose, obey, onOffer, pile, port, role, score, words } from "./game.mjs";

process.env.NODE_ENV = "production";
const require = createRequire(import.meta.url);
const { INVALID_MOVE } = require("boardgame.io/core");

// The dictionary stays out of the state, which the framework copies and sends with each move.
const game = {
  name: "letterpile",
  disableUndo: true,
  setup: () => ({ left: pile, hands: ["", ""], scores: [0, 0] }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    take: {
      client: false,
      move: ({ G, playerID }, letter) => {
        if (!onOffer(G.left, letter)) return INVALID_MOVE;
        G.left = G.left.replace(letter, "");
        G.hands[playerID] += letter;
        G.scores[playerID] = score(words, G.hands[playerID]);
        return undefined;
      },
    },
  },
  endIf: ({ G }) => G.left === "",
};

async function serve() {
  const { Server } = require("boardgame.io/server");
  // Its `run` takes a port and no host, and hands that to Node's `listen`, which takes both in one object.
  const { appServer } = await Server({ games: [game], origins: [] }).run({ port: { port: 0, host: "127.0.0.1" } });
  console.log(`listening on 127.0.0.1:${appServer.address().port}`);
}

async function play() {
  const { Client } = require("boardgame.io/client");
  const { SocketIO } = require("boardgame.io/multiplayer");
  const until = (client, holds) => new Promise((resolve) => client.subscribe((state) => state && holds(state) && resolve(state)));
  let made = 0;
  await obey(async () => {
    const matchID = `match${++made}`;
    const clients = [];
    for (const playerID of ["0", "1"]) {
      const multiplayer = SocketIO({ server: `127.0.0.1:${port}`, socketOpts: { transports: ["websocket"], forceNew: true } });
      const client = Client({ game, multiplayer, matchID, playerID, debug: false });
      client.start();
      await until(client, () => true);
      clients.push(client);
    }
    const playSeat = async (client, plies) => {
      let answered = "";
      const { G } = await until(client, (state) => {
        if (pile.length - state.G.left.length === plies) return true;
        if (state.isActive && answered !== state.G.left) client.moves.take(choose((answered = state.G.left)));
        return false;
      });
      if (plies === pile.length) checkResult(G.hands, G.scores);
    };
    return {
      play: (plies) => Promise.all(clients.map((client) => playSeat(client, plies))),
      leave: () => clients.forEach((client) => client.stop()),
    };
  });
}

await (role === "server" ? serve() : play());
