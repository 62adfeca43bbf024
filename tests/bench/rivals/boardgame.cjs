// Hunger Games attacks on boardgame.io: in memory, or with its FlatFile store in the given folder.

const { INVALID_MOVE } = require("boardgame.io/core");
const { FlatFile, Server } = require("boardgame.io/server");
const { HP, SEATS, damage, mayAttack } = require("./rules.js");

/** @type {import("boardgame.io").Game<{hp: number[], blow: number[]}>} */
const arena = {
  name: "arena",
  // Otherwise each turn keeps copies of the state.
  disableUndo: true,
  setup: () => ({ hp: Array(SEATS).fill(HP), blow: [] }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    attack({ G, playerID, random }, target) {
      if (!mayAttack(G.hp, Number(playerID), target)) return INVALID_MOVE;
      const [attack, defence] = [random.D20(), random.D20()];
      G.hp[target] = Math.max(0, G.hp[target] - damage(attack, defence));
      G.blow = [target, attack, defence];
      return undefined;
    },
  },
};

const dir = process.argv[2];
const server = Server({ games: [arena], origins: false, db: dir ? new FlatFile({ dir }) : undefined });
// The port goes to Node's `listen` as it is, which is the only way to keep to loopback.
const port = /** @type {number} */ (/** @type {unknown} */ ({ host: "127.0.0.1", port: 0 }));
server.run({ port }).then(({ appServer }) => {
  const address = /** @type {import("node:net").AddressInfo} */ (appServer.address());
  console.log(`listening on http://127.0.0.1:${address.port}`);
});
