// The game on Colyseus, in memory. Like Letterpile it answers a move with one message to each player at once, which
// is cheaper for it than synchronising a schema.
import { createServer } from "node:http";

import { checkResult, choose, obey, onOffer, pile, port, role, score, words } from "./game.mjs";

async function serve() {
  process.env.NODE_ENV = "production";
  const { Room, Server } = await import("@colyseus/core");
  const { WebSocketTransport } = await import("@colyseus/ws-transport");

  class Match extends Room {
    maxClients = 2;
    patchRate = null;

    onCreate(deal) {
      let left = deal.pile;
      const hands = ["", ""];
      this.onMessage("move", (client, letter) => {
        const seat = (deal.pile.length - left.length) % 2;
        if (client !== this.clients[seat] || !onOffer(left, letter)) return;
        left = left.replace(letter, "");
        hands[seat] += letter;
        const scores = left === "" ? hands.map((hand) => score(deal.words, hand)) : null;
        this.broadcast("moved", { left, hands, score: score(deal.words, hands[seat]), scores });
      });
      this.deal = deal;
    }

    onJoin(client) {
      client.send("deal", this.deal);
    }
  }

  const http = createServer();
  const server = new Server({ transport: new WebSocketTransport({ server: http, maxPayload: 1 << 20 }), greet: false });
  server.define("match", Match);
  await server.listen(0, "127.0.0.1");
  console.log(`listening on 127.0.0.1:${http.address().port}`);
}

async function play() {
  const { Client } = await import("colyseus.js");
  const client = new Client(`ws://127.0.0.1:${port}`);
  const dealt = (room) => new Promise((resolve) => room.onMessage("deal", () => resolve(room)));
  await obey(async () => {
    const first = await dealt(await client.create("match", { pile, words }));
    const rooms = [first, await dealt(await client.joinById(first.roomId))];
    const playSeat = (room, seat, plies) =>
      new Promise((resolve) => {
        room.onMessage("moved", ({ left, hands, scores }) => {
          if (scores) resolve(checkResult(hands, scores));
          else if (pile.length - left.length === plies) resolve();
          else if ((pile.length - left.length) % 2 === seat) room.send("move", choose(left));
        });
        if (seat === 0) room.send("move", choose(pile));
      });
    return {
      play: (plies) => Promise.all(rooms.map((room, seat) => playSeat(room, seat, plies))),
      leave: () => Promise.all(rooms.map((room) => room.leave())),
    };
  });
}

await (role === "server" ? serve() : play());
