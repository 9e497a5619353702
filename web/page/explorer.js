// What is on show, and all that changes it. Nothing here touches the page.

/** @import { Cell, Check, Game, Player, Solution, Stats } from "./api.js" */
import { Latest, Refusal, ask, pause } from "./api.js";
import { boardAfter, countMarks, emptyBoard, landing, withMark } from "./board.js";

/** The most cells that the page draws. */
const MAX_CELLS = 1024;
const MAX_UNDO = 1000;
/** A search that the server answers without queueing. */
const FIRST_BUDGET = "200000";
/** Whoever moves on within this time starts no long search, and the perfect player takes as long to move. */
const BEAT_MILLISECONDS = 350;

/**
 * What undo brings back.
 * @typedef {object} Spot
 * @property {string} board
 * @property {Player} first
 * @property {Cell[]} [moves] A game through the board, which may go on beyond it.
 * @property {Record<string, string>} [written] What was pasted, if its fault does not show on the board.
 */

export class Explorer {
  /** @type {Game[]} */
  offered = [];
  /** @type {Game} */
  game = { name: "", rows: 0, cols: 0, k: 0, gravity: false, misere: false, has_table: false, can_solve: false };
  /** @type {Spot} */
  spot = { board: "", first: "x" };
  /** @type {Check | Refusal | undefined} */
  check;
  /** @type {Solution | Refusal | undefined} */
  solution;
  /** @type {Stats | Refusal | undefined} */
  stats;
  /** @type {Player | undefined} */
  opponent;
  /** Why the last game that was asked for did not open. */
  gameProblem = "";
  /** Why the last text could not be read. */
  textProblem = "";

  /** @type {Spot[]} */
  #past = [];
  /** Whether a game is being played. The perfect player leaves a board alone that is only being looked at. */
  #isLive = false;
  /** @type {Cell[]} Clicks that came before the check of the board. */
  #early = [];
  #examining = new Latest();
  #opening = new Latest();
  #counting = new Latest();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** The check of the board, if it has come. */
  get verdict() {
    return this.check instanceof Refusal ? undefined : this.check;
  }

  /** Its result, if that is known. */
  get perfectPlay() {
    return this.solution instanceof Refusal ? undefined : this.solution;
  }

  get ply() {
    return countMarks(this.spot.board);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get isOpponentThinking() {
    const isItsTurn = this.opponent !== undefined && this.verdict?.to_move === this.opponent;
    return isItsTurn && this.#isLive && this.game.can_solve && !(this.solution instanceof Refusal);
  }

  /** The parameters that name the board, to the server and in the address. */
  get parameters() {
    return this.#parametersFor(this.spot.written ?? { board: this.spot.board });
  }

  /**
   * @param {string} name A game, or "" for the served one.
   * @param {Player} first
   */
  openGame(name, first) {
    return this.#opening.run(async (signal) => {
      const games = await ask("games", { game: name }, signal);
      if (games instanceof Refusal) return this.#refuseGame(games.message);
      const game = games.offered.find((offer) => offer.name === games.chosen);
      if (!game || game.rows * game.cols > MAX_CELLS) {
        return this.#refuseGame(`The page draws up to 1,024 cells. \`noughts check\` takes ${games.chosen}.`);
      }
      this.game = game;
      this.offered = games.offered;
      this.forgetPast();
      this.stats = undefined;
      this.#visit({ board: emptyBoard(game), first }, true);
      this.#counting.run(async (signal) => {
        this.stats = await ask("stats", { game: game.name }, signal);
        this.#onChange();
      });
    });
  }

  /** @param {Record<string, string>[]} readings Ways to take a text, of which the first that works is used. */
  read(readings) {
    return this.#opening.run(async (signal) => {
      const refusals = [];
      for (const written of readings) {
        const check = await ask("inspect", this.#parametersFor(written), signal);
        if (!(check instanceof Refusal)) {
          const isHidden = !check.valid && ("moves" in written || check.reason === "double-mark");
          const { board, first, moves } = check;
          return this.#change({ board, first, moves, written: isHidden ? written : undefined }, false);
        }
        refusals.push(check);
      }
      // Text with numbers in it may have been meant either way.
      const [asBoard, asMoves] = refusals.map((refusal) => refusal.message);
      const mayBeMoves = asMoves && /[1-9]/.test(readings[0].board);
      this.textProblem = mayBeMoves ? `as a board: ${asBoard}. As moves: ${asMoves}` : asBoard;
      this.#onChange();
    });
  }

  /** @param {Cell} cell */
  play(cell) {
    if (!this.check) {
      this.#early.push(cell);
      return;
    }
    const next = this.isOpponentThinking ? undefined : this.#after(cell);
    if (next) this.#change(next, true);
  }

  /**
   * @param {Cell} cell
   * @param {Player | null} mark
   */
  edit(cell, mark) {
    const board = withMark(this.game, this.spot.board, cell, mark);
    if (board !== this.spot.board || this.spot.written) this.#change({ board, first: this.spot.first }, false);
  }

  clear() {
    this.#change({ board: emptyBoard(this.game), first: this.spot.first }, true);
  }

  /** @param {Player} first */
  setFirst(first) {
    this.#change({ board: this.spot.board, written: this.spot.written, first }, this.ply === 0);
  }

  /** @param {Player | undefined} opponent */
  setOpponent(opponent) {
    this.opponent = opponent;
    this.#visit(this.spot, true);
  }

  /** @param {number} ply How many of the moves to show. */
  stepTo(ply) {
    const { moves, first } = this.spot;
    if (!moves || ply < 0 || ply > moves.length || ply === this.ply) return;
    this.#visit({ board: boardAfter(this.game, first, moves.slice(0, ply)), first, moves }, false);
  }

  undo() {
    const spot = this.#past.pop();
    if (spot) this.#visit(spot, false);
  }

  forgetPast() {
    this.#past = [];
  }

  /** @param {string} message */
  #refuseGame(message) {
    this.gameProblem = message;
    this.#onChange();
  }

  /**
   * @param {Record<string, string>} written
   * @returns {Record<string, string>}
   */
  #parametersFor(written) {
    return { game: this.game.name, ...written, ...(this.spot.first === "o" && { first: "o" }) };
  }

  /**
   * @param {Cell} aim
   * @returns {Spot | undefined}
   */
  #after(aim) {
    const { board, first, moves = [] } = this.spot;
    const [cell, mover] = [landing(this.game, board, aim), this.verdict?.to_move];
    if (!cell || !mover) return undefined;
    return { board: withMark(this.game, board, cell, mover), first, moves: [...moves.slice(0, this.ply), cell] };
  }

  /**
   * A step that can be undone.
   * @param {Spot} spot
   * @param {boolean} isLive
   */
  #change(spot, isLive) {
    this.#past = [...this.#past, this.spot].slice(-MAX_UNDO);
    this.#visit(spot, isLive);
  }

  /**
   * Goes where the user says, and drops what they asked for earlier.
   * @param {Spot} spot
   * @param {boolean} isLive
   */
  #visit(spot, isLive) {
    this.#opening.abort();
    this.#isLive = isLive;
    this.gameProblem = this.textProblem = "";
    this.#show(spot);
  }

  /** @param {Spot} spot */
  #show(spot) {
    this.spot = spot;
    this.check = this.solution = undefined;
    this.#early = [];
    this.#onChange();
    this.#examining.run((signal) => this.#examine(signal));
  }

  /** @param {AbortSignal} signal */
  async #examine(signal) {
    this.check = await ask("inspect", this.parameters, signal);
    this.spot.moves ??= this.verdict?.moves;
    this.#onChange();
    for (const cell of this.#early.splice(0)) this.play(cell);
    signal.throwIfAborted();
    if (!this.verdict?.to_move || !this.game.can_solve) return;

    await this.#solve(signal);
    await pause(BEAT_MILLISECONDS, signal);
    const best = this.isOpponentThinking ? this.perfectPlay?.best : undefined;
    const reply = best && this.#after(best[Math.floor(Math.random() * best.length)]);
    if (reply) this.#show(reply);
  }

  /**
   * Shows what a short search finds, and then what a long one does if that leaves something open.
   * @param {AbortSignal} signal
   */
  async #solve(signal) {
    const first = await ask("solve", { ...this.parameters, budget: FIRST_BUDGET }, signal);
    if (!(first instanceof Refusal)) {
      this.solution = first;
      this.#onChange();
      if (first.options.every((option) => option.plies !== null)) return;
    }
    await pause(BEAT_MILLISECONDS, signal);
    const full = await ask("solve", this.parameters, signal);
    if (!(full instanceof Refusal && this.solution)) this.solution = full;
    this.#onChange();
  }
}
