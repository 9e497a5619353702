// The state on show, and all that changes it. Nothing here draws.

/** @import { Settings, State } from "./address.js" */
/** @import { Cell, Game, Player, Reading, Readings } from "./api.js" */
import { parametersOfLink, readAddress } from "./address.js";
import { Answers } from "./answers.js";
import { Refusal, ask, isBadRequest, isOutage, known } from "./api.js";
import { landing, withMark } from "./board.js";
import { History, keepingSides } from "./history.js";
import { posed, untried } from "./puzzle.js";
import { Query } from "./query.js";
import { afterMove, asChecked, atStep, ofMoves, ofWritten, parametersOf, withFirst } from "./spot.js";
import { notAGame } from "./words.js";

/** The most cells that the page draws. */
const MAX_CELLS = 1024;
/** A click may outrun the check of the move before it, but is not kept for longer than this. */
const CLICK_MILLISECONDS = 1500;
/** @type {Game} */
const NO_GAME = { name: "", rows: 0, cols: 0, k: 0, gravity: false, misere: false, has_table: false, can_solve: false };

export class Explorer {
  state = readAddress(new URLSearchParams(), NO_GAME);
  answers = new Answers(() => this.#update());
  history = new History((state) => (state ? this.#change(state, "replace") : this.followAddress()));
  /** @type {Query<void>} The game, link, paste or puzzle that the user asked for last. */
  opening = new Query(() => this.#onChange());
  /** @type {Game[]} */
  offered = [];
  /** @type {(Readings & {text: string}) | undefined} What became of a paste, until the spot changes again. */
  pasted;

  /** @type {{aim: Cell, time: number}[]} Clicks that came before the check of the board. */
  #early = [];
  /** @type {URLSearchParams | undefined} An address that names no game, until the user does. */
  #stranded;
  /** The opening of the game that was chosen or linked to last. */
  #arrival = Promise.resolve();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get spot() {
    return this.state.spot;
  }

  get settings() {
    return this.state.settings;
  }

  /** The check of the board, if it has come. */
  get verdict() {
    return known(this.answers.check.answer);
  }

  /** Whether the board takes moves. */
  get isReady() {
    return !this.spot.isUnread && !(this.answers.check.answer instanceof Refusal);
  }

  /** What the opponent is doing, if it is its turn. */
  get opponent() {
    if (this.settings.mode === "edit" || this.verdict?.to_move !== this.settings.side) return undefined;
    return this.state.cue === "wait" || this.answers.reply.answer ? "waiting" : "thinking";
  }

  /** Why a request failed. */
  get trouble() {
    return this.answers.outage ?? this.opening.answer;
  }

  followAddress() {
    this.#arrival = this.opening.run("address", (signal) => this.#visit(new URLSearchParams(location.search), "replace", signal));
  }

  /** @param {string} name */
  openGame(name) {
    return (this.#arrival = this.opening.run("game", async (signal) => {
      const game = await this.#findGame(name, signal);
      if (game instanceof Refusal) return game;
      if (!this.#stranded) return this.#start(game);
      this.#stranded.set("game", game.name);
      return this.#visit(this.#stranded, "replace", signal);
    }));
  }

  /**
   * @param {string} text A board, moves, or a link to an explorer.
   * @param {Reading} [choice] One of the readings that were on offer for it.
   */
  async paste(text, choice) {
    // It is meant for the game that has just been chosen.
    await this.#arrival;
    const link = parametersOfLink(text);
    return this.opening.run("paste", (signal) => (link ? this.#visit(link, "scene", signal, text) : this.#read(text, choice, signal)));
  }

  /** @param {number} distance */
  async setPuzzle(distance) {
    const { game } = this.spot;
    const opened = this.opening.run("puzzle", async (signal) => {
      const puzzle = await ask("puzzle", { game: game.name, distance: `${distance}` }, signal);
      if (puzzle instanceof Refusal) return puzzle;
      this.#change(posed({ game, first: "x", board: puzzle.board, puzzle: distance }, this.settings), "scene");
    });
    this.#onChange();
    await opened;
  }

  restartPuzzle() {
    this.#change({ spot: untried(this.state).spot });
  }

  /** @param {Cell} aim */
  play(aim) {
    if (!this.isReady) return;
    if (!this.verdict) return void this.#early.push({ aim, time: performance.now() });
    const cell = landing(this.spot.game, this.spot.board, aim);
    if (cell && this.verdict.to_move && !this.opponent) this.#change({ spot: afterMove(this.spot, cell), cue: "answer" });
  }

  /**
   * @param {Cell} cell
   * @param {Player | null} mark
   */
  edit(cell, mark) {
    const board = withMark(this.spot.game, this.spot.board, cell, mark);
    if (board !== this.spot.board || !this.verdict?.valid) this.#change({ spot: ofWritten(this.spot, { board }) });
  }

  clear() {
    this.#start(this.spot.game);
  }

  /** @param {Player} first */
  setFirst(first) {
    const spot = withFirst(this.spot, first);
    this.#change({ ...keepingSides(this.state, spot), cue: spot.moves?.length === 0 ? "answer" : "wait" });
  }

  /** @param {number} step How many of the moves to show. */
  stepTo(step) {
    const spot = atStep(this.spot, step);
    if (spot !== this.spot) this.#change({ spot }, "replace");
  }

  /** @param {Partial<Settings>} changes */
  configure(changes) {
    const cue = changes.side || changes.mode ? "wait" : this.state.cue;
    this.#show({ settings: { ...this.settings, ...changes }, cue }, "replace");
  }

  /** Has the opponent move, if it is its turn. */
  letItMove() {
    if (this.verdict ? this.opponent === "waiting" : this.state.cue === "wait") this.#change({ cue: "asked" }, "replace");
  }

  searchLonger() {
    this.answers.searchLonger(this.spot);
    this.#update();
  }

  /** Repeats all that an outage cut short. */
  retry() {
    this.answers.retry();
    this.opening.retry();
    this.#onChange();
  }

  /** @param {Game} game */
  #start(game) {
    this.#change({ spot: ofWritten({ game, first: this.spot.first }, { moves: "" }), cue: "answer" });
  }

  /**
   * Goes where an address says. What is wrong with it is reported on an empty board.
   * @param {URLSearchParams} address
   * @param {"replace" | "scene"} how
   * @param {AbortSignal} signal
   * @param {string} [text] The paste that held it.
   */
  async #visit(address, how, signal, text) {
    const named = await this.#findGame(address.get("game") ?? "", signal);
    const game = isBadRequest(named) ? await this.#findGame("", signal) : named;
    if (game instanceof Refusal) return game;
    const state = readAddress(address, game);
    const empty = { ...state, spot: ofMoves(state.spot, []), cue: /** @type {const} */ ("wait") };
    if (named instanceof Refusal) {
      this.#show(empty, how);
      history.replaceState(history.state, "", `?${address}`);
      this.#stranded = address;
      return named;
    }
    this.#show(this.history.isRevisit && !text && !this.#stranded ? { ...state, cue: "wait" } : state, how);
    const { written } = state.spot;
    if (isBadRequest(await ask("inspect", parametersOf(state.spot), signal))) {
      this.#show(empty, "replace");
      return this.#read("board" in written ? written.board : written.moves, undefined, signal);
    }
    if (text) this.pasted = { chosen: { game: game.name, move_format: null }, all: [], problem: "", text };
  }

  /**
   * @param {string} text A board or moves.
   * @param {Reading | undefined} choice
   * @param {AbortSignal} signal
   */
  async #read(text, choice, signal) {
    const { first } = this.spot;
    const answer = await ask("readings", { game: choice?.game ?? this.spot.game.name, board: text, first }, signal);
    if (isOutage(answer)) return answer;
    const readings = answer instanceof Refusal ? { chosen: null, all: [], problem: answer.message } : answer;
    const chosen = choice ?? readings.chosen;
    if (chosen) {
      const game = await this.#findGame(chosen.game, signal);
      if (game instanceof Refusal) return game;
      const spot = ofWritten({ game, first }, chosen.move_format ? { moves: text, move_format: chosen.move_format } : { board: text });
      const check = await ask("inspect", parametersOf(spot), signal);
      if (check instanceof Refusal) return check;
      this.#show({ spot: asChecked(spot, check), cue: "wait" }, "push");
    }
    this.pasted = { ...readings, chosen, text };
  }

  /**
   * @param {string} name
   * @param {AbortSignal} signal
   */
  async #findGame(name, signal) {
    const games = await ask("games", { game: name }, signal);
    if (games instanceof Refusal) return games.isBadRequest ? new Refusal(notAGame(name), true) : games;
    const game = games.offered.find((offer) => offer.name === games.chosen);
    if (!game || game.rows * game.cols > MAX_CELLS) {
      return new Refusal(`The page draws up to 1,024 cells. \`noughts check\` takes ${games.chosen}.`, true);
    }
    this.offered = games.offered;
    return game;
  }

  /**
   * Does what the user asks, and drops what they asked for earlier.
   * @param {Partial<State>} changes
   * @param {Parameters<History["write"]>[1]} how
   */
  #change(changes, how = "push") {
    this.opening.drop();
    this.#show({ cue: "wait", ...changes }, how);
    this.retry();
  }

  /**
   * @param {Partial<State>} changes
   * @param {Parameters<History["write"]>[1]} how
   */
  #show(changes, how) {
    if (changes.spot) {
      if (changes.spot.written !== this.spot.written || !this.pasted?.chosen) this.pasted = undefined;
      this.#stranded = undefined;
      this.#early = [];
    }
    this.state = { ...this.state, ...changes };
    this.history.write(this.state, how);
    this.#update();
  }

  /** Asks for all that is not yet known of the state, and acts on what has come. */
  #update() {
    this.answers.follow(this.state);
    const [{ spot, verdict }, reply] = [this, known(this.answers.reply.answer)];
    if (verdict && spot.isUnread) {
      this.#show({ spot: asChecked(spot, verdict) }, "replace");
    } else if (reply) {
      const isGuess = reply.is_guess && this.settings.level === "perfect";
      this.#show({ spot: afterMove(spot, reply.move, isGuess), cue: "wait" }, this.state.cue === "asked" ? "push" : "replace");
    } else {
      this.#onChange();
      const early = verdict ? this.#early.splice(0) : [];
      for (const { aim, time } of early) if (performance.now() - time < CLICK_MILLISECONDS) this.play(aim);
    }
  }
}
