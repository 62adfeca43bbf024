// Hunger Games attacks on Colyseus, which stores nothing.

import { createServer } from "node:http";
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { HP, SEATS, damage, mayAttack } from "./rules.js";

const State = schema(
  {
    hp: t.array("uint32"),
    moves: t.uint32().default(0),
    defender: t.uint8(),
    attack: t.uint8(),
    defence: t.uint8(),
  },
  "State",
);

const d20 = () => 1 + Math.floor(Math.random() * 20);

class Arena extends Room {
  maxClients = SEATS;
  state = new State();
  /** @type {string[]} session ids */
  seats = [];

  onCreate() {
    // Each move sends its own patch at once, so the timer has nothing to do. With no rate at all,
    // Colyseus would tick each room's clock 60 times a second.
    this.patchRate = 60_000;
    this.onMessage("attack", (client, target) => this.attack(client, target));
  }

  /** @param {import("@colyseus/core").Client} client */
  onJoin(client) {
    this.seats.push(client.sessionId);
    this.state.hp.push(HP);
    this.broadcastPatch();
  }

  /**
   * @param {import("@colyseus/core").Client} client
   * @param {unknown} target
   */
  attack(client, target) {
    const { state } = this;
    const seat = state.moves % SEATS;
    if (this.seats[seat] !== client.sessionId || !mayAttack(state.hp, seat, target)) {
      client.error(400, "That attack is not allowed.");
      return;
    }
    state.defender = target;
    state.attack = d20();
    state.defence = d20();
    state.hp[target] = Math.max(0, state.hp[target] - damage(state.attack, state.defence));
    state.moves += 1;
    this.broadcastPatch();
  }
}

/** The fastest transport that each runtime has, and a way to learn its port. */
async function transportHere() {
  if (process.versions.bun) {
    const { BunWebSockets } = await import("@colyseus/bun-websockets");
    const transport = new BunWebSockets();
    return { transport, port: () => Reflect.get(transport, "_server").port };
  }
  const http = createServer();
  // Rollbook pings every ten seconds too.
  const transport = new WebSocketTransport({ server: http, pingInterval: 10_000 });
  const port = () => /** @type {import("node:net").AddressInfo} */ (http.address()).port;
  return { transport, port };
}

const { transport, port } = await transportHere();
const server = new Server({ transport, greet: false });
server.define("arena", Arena);
await server.listen(0, "127.0.0.1");
console.log(`listening on http://127.0.0.1:${port()}`);
