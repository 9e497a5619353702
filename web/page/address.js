// The address holds the state, so a link or a reload brings it back.

/** @import { Game, Level } from "./api.js" */
/** @import { Spot } from "./spot.js" */
import { countMarks, moverAt } from "./board.js";
import { currentStep, ofWritten } from "./spot.js";

/** Each is a group of radio buttons, and a parameter unless it has its first value. */
const SWITCHES = /** @type {const} */ ({
  results: ["show", "hide"],
  mode: ["play", "edit"],
  scale: ["count", "share"],
});
/** The opponent is one parameter, which is named after its level and gives its side: `medium=o`. */
const LEVELS = /** @type {const} */ (["perfect", "hard", "medium", "easy", "random"]);
const SIDES = /** @type {const} */ (["off", "x", "o"]);

/** @typedef {{-readonly [Name in keyof typeof SWITCHES]: (typeof SWITCHES)[Name][number]}} Switches */
/** @typedef {Switches & {side: (typeof SIDES)[number], level: Level}} Settings */

/**
 * What the opponent does on its turn. It waits on a board that is only being looked at. Its answer is undone
 * with the step before, and a move that it was asked for is a step of its own.
 * @typedef {"wait" | "answer" | "asked"} Cue
 */

/** @typedef {{spot: Spot, settings: Settings, cue: Cue}} State All that the page shows follows from it. */

/**
 * @param {URLSearchParams} parameters
 * @param {Game} game The one that they name.
 * @returns {State}
 */
export function readAddress(parameters, game) {
  const address = Object.fromEntries(parameters);
  const { board, moves = "", move_format, guessed } = address;
  const count = (/** @type {string} */ name) => (/^\d+$/.test(address[name]) ? Number(address[name]) : undefined);
  /** @type {<T>(name: string, values: readonly T[]) => T} */
  const choice = (name, values) => values.find((value) => value === address[name]?.toLowerCase()) ?? values[0];
  const switches = Object.entries(SWITCHES).map(([name, values]) => [name, choice(name, values)]);
  const [level, step] = [LEVELS.find((name) => name in address) ?? LEVELS[0], count("step")];
  const written = board ? { board } : { moves, ...(moves && move_format && { move_format }) };
  const spot = ofWritten({ game, first: choice("first", /** @type {const} */ (["x", "o"])) }, written, step);
  return {
    spot: { ...spot, supposed: count("supposed"), puzzle: count("puzzle"), guessed: guessed?.match(/\d+/g)?.map(Number) },
    settings: { ...Object.fromEntries(switches), level, side: choice(level, SIDES) },
    // A board or a step is there to be looked at.
    cue: board || step !== undefined ? "wait" : "answer",
  };
}

/** @param {State} state */
export function addressOf({ spot, settings: { level, side, ...switches }, cue }) {
  const { game, first, written, supposed, step, puzzle, guessed } = spot;
  const [hasMoves, ply] = ["moves" in written, countMarks(spot.board)];
  // If the opponent waits on its turn, it must for whoever follows the link.
  const isHeld = hasMoves && cue === "wait" && moverAt(first, ply) === side && !spot.isUnread;
  const parameters = Object.entries({
    game: game.name,
    ...written,
    supposed: hasMoves && supposed ? `${supposed}` : "",
    guessed: guessed?.join("-") ?? "",
    step: `${isHeld ? currentStep(spot) : (step ?? "")}`,
    puzzle: `${puzzle ?? ""}`,
    first: first === "o" ? first : "",
    [level]: side,
    ...switches,
  });
  const usual = Object.fromEntries(Object.entries({ ...SWITCHES, perfect: SIDES }).map(([name, values]) => [name, values[0]]));
  const given = parameters.filter(([name, value]) => value && value !== usual[name]);
  // Chat programs take a full stop at the end of a link for the end of the sentence, so then the game goes last.
  if (/\W$/.test(`${given.at(-1)}`)) given.push(...given.splice(0, 1));
  return `?${new URLSearchParams(given)}`.replaceAll("%2F", "/");
}

/**
 * The parameters of a link to an explorer, here or anywhere else, if `text` holds one.
 * @param {string} text
 */
export function parametersOfLink(text) {
  for (const [, query] of text.matchAll(/\?([^\s#?<>]+)/g)) {
    // The punctuation of a sentence is no part of it, but a board may end in empty cells.
    const ending = /(^|&)board=[^&]*$/.test(query) ? /([,;:!)"'”]\.?)+$/ : /[.,;:!)"'”]+$/;
    const parameters = new URLSearchParams(query.replace(ending, ""));
    if (["game", "board", "moves"].some((name) => parameters.has(name))) return parameters;
  }
}
