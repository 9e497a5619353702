// Answers, in English.

/** @import { Game, Outcome, Value } from "./api.js" */

/** @type {Record<Value, string>} */
export const VALUES = { "x-wins": "X wins", "o-wins": "O wins", draw: "Draw" };

export const ENDINGS = { "x-won": "X has won", "o-won": "O has won", draw: "A draw", ongoing: "" };

/** @type {Record<string, string>} */
export const REASONS = {
  "double-mark": "Two marks in one cell",
  "off-board": "A move off the board",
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
const NICKNAMES = { "3x3k3": "Tic-tac-toe", "6x7k4-gravity": "Connect Four", "15x15k5": "Gomoku" };

/** @param {number} count */
export const thousands = (count) => count.toLocaleString("en");

/** @param {string} text */
export const capitalised = (text) => text.replace(/^(?!r\d)./, (letter) => letter.toUpperCase());

/** @param {Game} game */
export function describeGame({ name, rows, cols, k, gravity, misere }) {
  const rules = `${rows}×${cols}, ${k} in a line${gravity ? ", gravity" : ""}${misere ? ", misère" : ""}`;
  return name in NICKNAMES ? `${NICKNAMES[name]} · ${rules}` : rules;
}

/** @param {Outcome} outcome */
export function describeOutcome({ value, plies }) {
  if (value === "draw" || plies === null) return VALUES[value];
  return `${VALUES[value]} in ${plies} ${plies === 1 ? "move" : "moves"}`;
}
