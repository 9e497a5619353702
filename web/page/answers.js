// All that the backend says of the state on show. Each answer follows its question, whatever changed that.

/** @import { State } from "./address.js" */
/** @import { Check, ChosenMove, Level, Solution, Stats } from "./api.js" */
/** @import { Attempt } from "./puzzle.js" */
/** @import { Spot } from "./spot.js" */
import { Refusal, ask, isOutage, known } from "./api.js";
import { findDistances, judgeAttempt } from "./puzzle.js";
import { Query, pause } from "./query.js";
import { Review } from "./review.js";
import { BEAT_MILLISECONDS, BUDGETS, search } from "./search.js";
import { parametersOf } from "./spot.js";

export class Answers {
  /** The board for which the user has asked for a long search. */
  #awaited = "";
  /** The last board that a search has solved. */
  #solved = "";

  /** @param {() => void} onAnswer */
  constructor(onAnswer) {
    /** @type {Query<Check>} */
    this.check = new Query(onAnswer);
    /** @type {Query<Solution>} */
    this.solution = new Query(onAnswer);
    /** @type {Query<ChosenMove>} */
    this.reply = new Query(onAnswer);
    /** @type {Query<Attempt>} */
    this.attempt = new Query(onAnswer);
    /** @type {Query<Stats>} */
    this.stats = new Query(onAnswer);
    /** @type {Query<number[]>} Those at which the game has puzzles. */
    this.distances = new Query(onAnswer);
    this.review = new Review(onAnswer);
  }

  get #all() {
    return [this.check, this.reply, this.solution, this.attempt, this.stats, this.distances, this.review];
  }

  /** The first failure that asking again may mend. */
  get outage() {
    return this.#all.map(({ answer }) => answer).find(isOutage);
  }

  retry() {
    for (const query of this.#all) query.retry();
  }

  /** @param {Spot} spot */
  isAwaited(spot) {
    return this.#awaited === nameOf(spot);
  }

  /** @param {Spot} spot */
  searchLonger(spot) {
    this.#awaited = nameOf(spot);
  }

  /** @param {State} state */
  follow({ spot, settings, cue }) {
    const [{ game }, parameters, isShown] = [spot, parametersOf(spot), settings.results === "show"];
    const place = JSON.stringify(parameters);
    this.check.follow(place, (signal) => ask("inspect", parameters, signal));
    this.stats.follow(game.name, (signal) => ask("stats", { game: game.name }, signal));
    const isLoaded = this.stats.answer && !isOutage(this.stats.answer);
    this.distances.follow(isLoaded && game.can_solve && game.name, (signal) => findDistances(game, signal));
    this.review.followSpot(spot, isShown);

    const verdict = spot.isUnread ? undefined : known(this.check.answer);
    const isCued = cue !== "wait" && settings.mode === "play" && verdict?.to_move === settings.side;
    this.reply.follow(isCued && place + settings.level, (signal) => this.#chooseMove(spot, settings.level, signal));
    const [isWanted, isAwaited] = [!!verdict?.to_move && game.can_solve && isShown && !isCued, this.isAwaited(spot)];
    this.solution.follow(isWanted && place + isAwaited, async (signal) => {
      const solution = await search(spot, isAwaited, signal);
      if (!(solution instanceof Refusal)) this.#solved = nameOf(spot);
      return solution;
    });
    const isPuzzle = !!verdict?.valid && !!spot.puzzle;
    this.attempt.follow(isPuzzle && `${place} ${spot.supposed} ${spot.puzzle}`, (signal) => judgeAttempt(spot, signal));
  }

  /**
   * @param {Spot} spot
   * @param {Level} level
   * @param {AbortSignal} signal
   */
  async #chooseMove(spot, level, signal) {
    // Once the page has named the winner, the opponent must see as far, and not guess.
    const name = nameOf(spot);
    const isInReach = this.#solved && [...this.#solved].every((letter, place) => letter === "." || letter === name[place]);
    const budget = isInReach && level === "perfect" ? BUDGETS.long : undefined;
    const [reply] = await Promise.all([ask("move", { ...parametersOf(spot), level, budget }, signal), pause(BEAT_MILLISECONDS, signal)]);
    return reply;
  }
}

/** @param {Spot} spot */
const nameOf = ({ game, first, board }) => `${game.name} ${first} ${board}`;
