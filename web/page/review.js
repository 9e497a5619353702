// The mistakes in the moves on the list. Stepping through the moves leaves them alone.

/** @import { Mistake } from "./api.js" */
/** @import { Spot } from "./spot.js" */
import { ask, isOutage, known } from "./api.js";
import { cellName } from "./board.js";
import { Query, pause } from "./query.js";
import { isTooDeep } from "./search.js";
import { ofMoves, parametersOf } from "./spot.js";

/** A review takes a search for each move, so none starts while the moves still come quickly. */
const QUIET_MILLISECONDS = 500;

/** @typedef {{ungraded: number}} Coverage How many moves were too hard to grade. */

/** @extends {Query<Coverage>} */
export class Review extends Query {
  /** @type {Mistake[]} Until the answer comes, those that an earlier review found in the same moves. */
  mistakes = [];
  /** @type {string[]} What it is a review of: first how the game began, and then each move. */
  #subject = [];

  /**
   * Reviews the moves of `spot`. Nobody made the supposed ones, so those are left out.
   * @param {Spot} spot
   * @param {boolean} isWanted
   */
  followSpot(spot, isWanted) {
    const { game, first, moves = [], supposed = 0 } = spot;
    const isOn = isWanted && game.can_solve && moves.length > supposed;
    const subject = isOn ? [`${game.name} ${first} ${supposed}`, ...moves.map(cellName)] : [];
    const isShared = (/** @type {number} */ number) => `${subject.slice(0, number + 1)}` === `${this.#subject.slice(0, number + 1)}`;
    this.mistakes = this.mistakes.filter(({ number }) => isShared(number));
    this.#subject = subject;

    this.follow(`${subject}`, async (signal) => {
      await pause(QUIET_MILLISECONDS, signal);
      const end = ofMoves(spot, moves);
      const answer = (await isTooDeep(end, signal)) ? undefined : await ask("solve", parametersOf(end), signal);
      if (isOutage(answer)) return answer;
      const { grades, mistakes } = known(answer) ?? { grades: moves.map(() => null), mistakes: this.mistakes };
      this.mistakes = mistakes.filter(({ number }) => number > supposed);
      return { ungraded: grades.slice(supposed).filter((grade) => grade === null).length };
    });
  }
}
