// How long the page searches for the result of a board.

/** @import { Spot } from "./spot.js" */
import { Refusal, ask, isBadRequest } from "./api.js";
import { pause } from "./query.js";

/** In positions. They take no time to speak of, about half a second, and as long as the server allows. */
export const BUDGETS = { first: "200000", quick: "1500000", long: "50000000" };
/** Whoever moves on within this time starts no long search, and the opponent takes as long to move. */
export const BEAT_MILLISECONDS = 350;

/**
 * Tries a short search, and then a long one. What the short one half knows is not shown, since it would change.
 * @param {Spot} spot
 * @param {boolean} isAwaited Whether the user wants the long one even where it is likely to be in vain.
 * @param {AbortSignal} signal
 */
export async function search(spot, isAwaited, signal) {
  // Given the moves, the backend would grade each of them too.
  const parameters = { game: spot.game.name, board: spot.board, first: spot.first };
  const short = await ask("solve", { ...parameters, budget: BUDGETS.first }, signal);
  if (!(short instanceof Refusal) && short.unsolved.length === 0 && short.options.every(({ plies }) => plies !== null)) return short;
  await pause(BEAT_MILLISECONDS, signal);
  if (isBadRequest(short) && !isAwaited && (await isTooDeep(spot, signal))) return short;
  return ask("solve", parameters, signal);
}

/**
 * The board's own result. With a table the search always ends soon, and without one it is cut short.
 * @param {Spot} spot
 * @param {AbortSignal} signal
 */
export const quickOutcome = ({ game, board, first }, signal) =>
  ask("solve", { game: game.name, board, first, brief: "true", budget: game.has_table ? undefined : BUDGETS.quick }, signal);

/**
 * @param {Spot} spot
 * @param {AbortSignal} signal
 */
export const isTooDeep = async (spot, signal) => !spot.game.has_table && isBadRequest(await quickOutcome(spot, signal));
