// Puzzles: which a game has, and how the attempt at one stands.

/** @import { State } from "./address.js" */
/** @import { Game, Refusal } from "./api.js" */
/** @import { Spot } from "./spot.js" */
import { ask, isOutage, known } from "./api.js";
import { countMarks, moverAt } from "./board.js";
import { quickOutcome } from "./search.js";
import { atStep, ofWritten } from "./spot.js";
import { counted } from "./words.js";

/** @typedef {{state: "open" | "solved" | "failed", words: string}} Attempt */

/**
 * The distances to offer: those at which a puzzle is found.
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export async function findDistances(game, signal) {
  const distances = [];
  // In a misère game the loser moves last.
  for (const distance of game.misere ? [2, 4, 6] : [3, 5, 7]) {
    const puzzle = await ask("puzzle", { game: game.name, distance: `${distance}`, seed: "1" }, signal);
    if (isOutage(puzzle)) return puzzle;
    if (known(puzzle)) distances.push(distance);
  }
  return distances;
}

/**
 * A puzzle as it is set: the results are hidden, and the perfect player defends.
 * @param {Pick<Spot, "game" | "first" | "board" | "puzzle">} start
 * @param {State["settings"]} settings
 * @returns {State}
 */
export const posed = ({ game, first, board, puzzle }, settings) => ({
  spot: { ...ofWritten({ game, first }, { board }), puzzle },
  settings: { ...settings, side: moverAt(first, countMarks(board) + 1), level: "perfect", results: "hide", mode: "play" },
  cue: "wait",
});

/**
 * The puzzle of `state`, before any try.
 * @param {State} state
 */
export const untried = ({ spot, settings }) => posed(atStep(spot, spot.supposed), settings);

/**
 * Looks at every board of the attempt, since a weak defence may give back a win that was lost.
 * @param {Spot} spot
 * @param {AbortSignal} signal
 * @returns {Promise<Attempt | Refusal>}
 */
export async function judgeAttempt(spot, signal) {
  const { first, board, supposed = 0, puzzle = 0 } = spot;
  const [solver, made] = [moverAt(first, supposed), countMarks(board) - supposed];
  const [name, task] = [solver.toUpperCase(), `in ${counted(puzzle, "move")}`];
  let left = puzzle;
  for (let tried = 0; tried <= made; tried++) {
    const outcome = await quickOutcome(atStep(spot, supposed + tried), signal);
    if (isOutage(outcome)) return outcome;
    const { value, plies } = known(outcome) ?? {};
    left = plies ?? Infinity;
    if (value === `${solver}-wins` && tried + left <= puzzle) continue;
    const slip = `Since move ${supposed + tried}, ${name} no longer wins ${task} against the best defence.`;
    return { state: "failed", words: tried ? slip : `${name} has no win ${task} here.` };
  }
  if (made < 0) return { state: "open", words: `It starts after move ${supposed}.` };
  if (left === 0) return { state: "solved", words: `Solved. ${name} won in ${counted(made, "move")}.` };
  if (made > 0) return { state: "open", words: `Right so far. ${name} wins in ${left} more.` };
  return { state: "open", words: `Find how ${name} wins ${task}, counting both players’.` };
}
