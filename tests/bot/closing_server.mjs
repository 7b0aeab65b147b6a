// An independent WebSocket server that closes each connection at its first message.
// It prints its port, and then the code of each client's Close frame, which is 1006 if none came.
import process from "node:process";
import { requirePackage } from "../support/node_packages.mjs";

const say = (line) => process.stdout.write(`${line}\n`);
const server = new (requirePackage("ws").WebSocketServer)({ host: "127.0.0.1", port: 0 });

server.on("listening", () => say(server.address().port));
server.on("connection", (socket) => {
  socket.on("message", () => socket.close(1001, "going away"));
  socket.on("close", (code) => say(`close ${code}`));
});
