// A place in a game: a board, how it was given, and the moves that lead there. A spot never changes.

/** @import { Cell, Check, Game, Player } from "./api.js" */
import { boardAfter, cellName, countMarks, emptyBoard, landing, moverAt, withMark } from "./board.js";

/** @typedef {{board: string} | {moves: string, move_format?: string}} Written The parameters that give a board. */

/**
 * @typedef {object} Spot
 * @property {Game} game
 * @property {Player} first
 * @property {Written} written The page's own form of it, unless that would hide a fault.
 * @property {string} board The one on show.
 * @property {Cell[]} [moves] The legal moves that were written, or a witness of the board that was.
 * @property {number} [supposed] How many of the first moves are a witness's, and need not have been played so.
 * @property {boolean} [endsIllegally] Whether an illegal move follows them. It counts as one more step.
 * @property {number} [step] How many of the moves are on show, if that is not all.
 * @property {number[]} [guessed] The numbers of the moves that the opponent, playing as well as it can, had to guess.
 * @property {number} [puzzle] If the board after the supposed moves is a puzzle, the distance of its win.
 * @property {boolean} [isUnread] Whether the backend has yet to check what was written. Until then the board is a sketch.
 */

/** @typedef {Pick<Spot, "game" | "first">} Start */

/** @param {Game} game Whether its moves are written as one digit each. */
const hasDigits = (game) => game.gravity && game.cols <= 9;

/**
 * @param {Start} start
 * @param {Cell[]} moves Legal ones.
 * @returns {Spot}
 */
export function ofMoves({ game, first }, moves, supposed = 0) {
  const written = { moves: hasDigits(game) ? moves.map(([, col]) => col).join("") : moves.map(cellName).join(" ") };
  return { game, first, written, board: boardAfter(game, first, moves), moves, supposed };
}

/**
 * @param {Start} start
 * @param {Written} written
 * @param {number} [step]
 * @returns {Spot}
 */
export const ofWritten = ({ game, first }, written, step) =>
  ({ game, first, written, step, board: sketch({ game, first }, written, step), isUnread: true });

/**
 * The board to show while the backend loads. Only the page's own forms are known here, and any other is left empty.
 * @param {Start} start
 * @param {Written} written
 * @param {number} [step]
 */
function sketch({ game, first }, written, step) {
  const empty = emptyBoard(game);
  if ("board" in written) return written.board.replace(/[XO]/g, ".") === empty ? written.board : empty;
  const names = written.move_format ? [] : written.moves.split(hasDigits(game) ? "" : " ");
  let board = empty;
  for (const [ply, name] of names.slice(0, step).entries()) {
    const [row, col] = /^r(\d+)c(\d+)$/.exec(hasDigits(game) ? `r1c${name}` : name)?.slice(1).map(Number) ?? [];
    const cell = row >= 1 && row <= game.rows && col >= 1 && col <= game.cols && landing(game, board, [row, col]);
    if (!cell) break;
    board = withMark(game, board, cell, moverAt(first, ply));
  }
  return board;
}

/**
 * What a check has made of an unread spot.
 * @param {Spot} spot
 * @param {Check} check
 */
export function asChecked({ game, first, written, supposed, step, guessed, puzzle }, { board, valid, reason, moves }) {
  const read =
    "moves" in written
      ? { ...ofMoves({ game, first }, moves ?? [], supposed), ...(!valid && { written, endsIllegally: true }) }
      : { game, first, written: reason === "double-mark" ? written : { board }, board, moves, supposed: moves?.length };
  return atStep({ ...read, guessed, puzzle }, step);
}

/** @param {Spot} spot */
export const lastStep = ({ moves = [], endsIllegally }) => moves.length + (endsIllegally ? 1 : 0);

/** @param {Spot} spot */
export const currentStep = (spot) => Math.min(spot.step ?? Infinity, lastStep(spot));

/**
 * The same record, shown after so many moves. A step that it lacks changes nothing.
 * @param {Spot} spot
 * @param {number} [step]
 * @returns {Spot}
 */
export function atStep(spot, step = lastStep(spot)) {
  const { game, first, moves } = spot;
  if (!moves || step < 0 || step > lastStep(spot) || step === currentStep(spot)) return spot;
  const board = boardAfter(game, first, moves.slice(0, step));
  return { ...spot, board, step: step < lastStep(spot) ? step : undefined };
}

/**
 * `spot`, but no further into the same game than `other`, if that is stepped back.
 * @param {Spot} spot
 * @param {Spot} other
 */
export function notPast(spot, other) {
  const { step } = other;
  const opening = (/** @type {Spot} */ { game, moves }) => `${game.name} ${moves?.slice(0, step)}`;
  return step !== undefined && step < currentStep(spot) && opening(spot) === opening(other) ? atStep(spot, step) : spot;
}

/**
 * The game that goes on from the board on show with a legal move.
 * @param {Spot} spot
 * @param {Cell} cell
 */
export function afterMove(spot, cell, isGuess = false) {
  const { moves = [], supposed = 0, guessed = [], puzzle } = spot;
  const ply = countMarks(spot.board);
  const after = ofMoves(spot, [...moves.slice(0, ply), cell], Math.min(supposed, ply));
  const guesses = [...guessed.filter((number) => number <= ply), ...(isGuess ? [ply + 1] : [])];
  return { ...after, guessed: guesses, puzzle: ply < supposed ? undefined : puzzle };
}

/**
 * Moves change their colours when the other player starts, and a board keeps its own.
 * @param {Spot} spot
 * @param {Player} first
 * @returns {Spot}
 */
export function withFirst(spot, first) {
  const { game, written, moves = [], step } = spot;
  if ("board" in written) return { game, first, written, board: atStep(spot).board, isUnread: true };
  // Which move is illegal may depend on who starts.
  return { ...spot, first, board: boardAfter(game, first, moves.slice(0, step)), isUnread: spot.isUnread || spot.endsIllegally };
}

/**
 * Whether two spots have the same moves in opposite colours.
 * @param {Spot} one
 * @param {Spot} other
 */
export function isRecoloured(one, other) {
  const [moves, others] = [one, other].map(({ game, written }) => "moves" in written && written.moves && game.name + written.moves);
  return !!moves && moves === others && one.first !== other.first;
}

/**
 * The parameters that give the backend the board on show.
 * @param {Spot} spot
 */
export function parametersOf(spot) {
  const { game, first, moves = [], step, isUnread } = spot;
  const { written } = step === undefined || isUnread ? spot : ofMoves(spot, moves.slice(0, step));
  return { game: game.name, ...written, first };
}
