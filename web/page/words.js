// Answers, in English.

/** @import { Cell, Game, Mistake, Outcome, Value } from "./api.js" */
/** @import { Download } from "./backend.js" */
import { cellName } from "./board.js";

/** @type {Record<Value, string>} */
export const VALUES = { "x-wins": "X wins", "o-wins": "O wins", draw: "Draw" };

export const ENDINGS = { "x-won": "X has won", "o-won": "O has won", draw: "A draw", ongoing: "" };

/** @type {Record<string, string>} */
export const REASONS = {
  "double-mark": "Two marks in one cell",
  "off-board": "A move off the board",
  "full-column": "A move into a full column",
  "out-of-turn": "A move out of turn",
  "too-many-x": "Too many X",
  "too-many-o": "Too many O",
  "floating-mark": "A mark floats",
  "both-have-lines": "Both players have a line",
  "played-after-win": "Play went on after the end",
  "lines-share-no-cell": "The lines share no cell",
  "no-move-order": "No order of drops builds it",
};

/** @type {Record<string, string>} */
export const MOVE_FORMATS = {
  "row-col": "rows and columns from 1",
  "row-col-0": "rows and columns from 0",
  cell: "cell numbers from 1",
  "cell-0": "cell numbers from 0",
  column: "columns from 1",
  "column-0": "columns from 0",
  letter: "letters with rows from the bottom",
};

/** @type {Record<string, string>} */
const NICKNAMES = { "3x3k3": "Tic-tac-toe", "6x7k4-gravity": "Connect Four", "15x15k5": "Gomoku" };

/** @param {number} count */
export const thousands = (count) => count.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.replace(/^(?!r\d)./, (letter) => letter.toUpperCase());

/** @param {Game} game */
export function describeGame({ name, rows, cols, k, gravity, misere }) {
  const rules = `${rows}×${cols}, ${k} in a line${gravity ? ", gravity" : ""}${misere ? ", misère" : ""}`;
  return name in NICKNAMES ? `${NICKNAMES[name]} · ${rules}` : rules;
}

/** @param {Download} download */
export function describeDownload({ game, loaded, total }) {
  const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(total < 1e6 ? 2 : 1);
  const what = game ? `the table of ${NICKNAMES[game] ?? game}` : "the engine";
  return `Loading ${what}: ${megabytes(loaded)} of ${megabytes(total)}\u00a0MB`;
}

/**
 * @param {Game} game
 * @param {Cell} cell
 */
export const describeMove = (game, cell) => (game.gravity ? `column ${cell[1]}` : cellName(cell));

/** @param {Outcome} outcome */
export function describeOutcome({ value, plies }) {
  if (value === "draw" || plies === null) return VALUES[value];
  return `${VALUES[value]} in ${counted(plies, "move")}`;
}

/**
 * What a mistake does, as the rest of a sentence about its move.
 * @param {Mistake} mistake
 */
export function describeMistake({ player, grade, before, after, plies_before, plies_after }) {
  const result = (/** @type {Value} */ value) => (value === "draw" ? "a draw" : value === `${player}-wins` ? "a win" : "a loss");
  if (grade === "blunder") return `turns ${result(before)} into ${result(after)}`;
  if (plies_before === 1) return "misses a win in one";
  const by = plies_before === null || plies_after === null ? "" : `${Math.abs(plies_after + 1 - plies_before)} moves `;
  return result(before) === "a win" ? `wins ${by}later than it could` : `loses ${by}sooner than it had to`;
}

/** @param {string} name */
export const notAGame = (name) =>
  `“${name}” is not a game. Pick one from the menu, or type a name such as 4x5k4 or 4x5k4-gravity, ` +
  "for 4 rows, 5 columns and 4 in a line.";
