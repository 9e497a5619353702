// The page's one history is the browser's. Each entry holds a state, and Undo is Back.

/** @import { State } from "./address.js" */
import { addressOf } from "./address.js";
import { opponentOf } from "./board.js";
import { isRecoloured, notPast } from "./spot.js";

/**
 * A scene is a run of entries that share their settings. A puzzle or a link brings its own, and so starts one.
 * @typedef {{state: State, depth: number, scene: number}} Entry
 */

export class History {
  /** @type {Entry | undefined} */
  #entry = stored();
  /** The depth of the oldest entry. Browsers keep only the last 50 or so. */
  #oldest = 0;
  /** Back takes a moment, and one too many would leave the page, so they go one at a time. */
  #undos = 0;

  /** @param {(state: State | undefined) => void} onReturn Is given no state if the entry has only an address. */
  constructor(onReturn) {
    addEventListener("popstate", () => {
      const [left, reached] = [this.#entry, (this.#entry = stored())];
      this.#undos = Math.min(Math.max(this.#undos - 1, 0), this.#behind);
      onReturn(left && reached && onReturning(left, reached));
      if (this.#undos > 0) history.back();
    });
  }

  /** Whether this address has been on show before, as after a reload. */
  get isRevisit() {
    return this.#entry !== undefined;
  }

  get canUndo() {
    return this.#behind > 0;
  }

  get #behind() {
    return (this.#entry?.depth ?? 0) - this.#oldest;
  }

  undo() {
    if (this.#undos < this.#behind && this.#undos++ === 0) history.back();
  }

  /**
   * @param {State} state
   * @param {"replace" | "push" | "scene"} how The last two make a step that Undo takes back.
   */
  write(state, how) {
    const last = this.#entry;
    const isStep = last && how !== "replace" && addressOf({ ...last.state, cue: state.cue }) !== addressOf(state);
    const depth = (last?.depth ?? 0) + (isStep ? 1 : 0);
    const isNewScene = isStep && (how === "scene" || last.state.spot.puzzle !== state.spot.puzzle);
    this.#entry = { state, depth, scene: isNewScene ? depth : (last?.scene ?? 0) };
    history[isStep ? "pushState" : "replaceState"](this.#entry, "", addressOf(state));
    this.#oldest = Math.max(this.#oldest, depth - history.length + 1);
    if (isStep) this.#undos = 0;
  }
}

/** @returns {Entry | undefined} */
const stored = () => (history.state?.state ? history.state : undefined);

/**
 * The state to show on coming from one entry to another.
 * @param {Entry} left
 * @param {Entry} reached
 * @returns {State}
 */
function onReturning(left, reached) {
  const [from, to] = [left.state, reached.state];
  const spot = reached.depth < left.depth ? notPast(to.spot, from.spot) : to.spot;
  return reached.scene === left.scene ? { ...keepingSides(from, spot), cue: "wait" } : { ...to, spot, cue: "wait" };
}

/**
 * Goes to `spot`. If the marks change their colours, so does the opponent, and each player keeps their own moves.
 * @param {State} state
 * @param {State["spot"]} spot
 */
export function keepingSides({ spot: before, settings }, spot) {
  const { side } = settings;
  return { spot, settings: side !== "off" && isRecoloured(before, spot) ? { ...settings, side: opponentOf(side) } : settings };
}
