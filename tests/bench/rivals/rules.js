// The part of Hunger Games that the benchmark plays.

export const SEATS = 6;
export const HP = 1_000_000;

/**
 * The damage of one d20 against another: their difference, if it is even.
 * @param {number} attack
 * @param {number} defence
 */
export function damage(attack, defence) {
  const difference = Math.abs(attack - defence);
  return difference % 2 === 0 ? difference : 0;
}

/**
 * @param {ArrayLike<number>} hp by seat
 * @param {number} attacker
 * @param {unknown} target as the client sent it
 * @returns {target is number}
 */
export function mayAttack(hp, attacker, target) {
  return typeof target === "number" && target !== attacker && hp[attacker] > 0 && hp[target] > 0;
}
