// The answers that the page needs, and how to ask for them.

/** @import * as Noughts from "../../js/types/index.js" */
/** @import { Download } from "./backend.js" */
import { send } from "./backend.js";

/** @typedef {Noughts.Cell} Cell */
/** @typedef {Noughts.ChosenMove} ChosenMove */
/** @typedef {Noughts.Level} Level */
/** @typedef {Noughts.Mistake} Mistake */
/** @typedef {Noughts.Outcome} Outcome */
/** @typedef {Noughts.Player} Player */
/** @typedef {Noughts.PerfectPlay} Solution */
/** @typedef {Noughts.Split} Split */
/** @typedef {Noughts.Stats} Stats */
/** @typedef {Noughts.Value} Value */
/** @typedef {Noughts.Rules & {has_table: boolean, can_solve: boolean}} Game */

/**
 * @typedef {object} Check
 * @property {string} board
 * @property {boolean} valid
 * @property {Noughts.Valid["status"]} [status]
 * @property {Player | null} [to_move]
 * @property {string} [reason]
 * @property {string} [message]
 * @property {"table" | "rules"} source
 * @property {Cell[]} [moves]
 * @property {Noughts.Finding[]} [explanation]
 * @property {Cell[]} highlights
 */

/** @typedef {{game: string, move_format: string | null}} Reading A way to take a text: as moves, or else as a board. */
/** @typedef {{chosen: Reading | null, all: Reading[], problem: string}} Readings */

/**
 * @typedef {object} Routes
 * @property {Solution & Noughts.Grades} solve It has grades only if it was given moves.
 * @property {ChosenMove} move
 * @property {Noughts.Puzzle} puzzle
 * @property {Stats} stats
 * @property {Check} inspect
 * @property {{chosen: string, offered: Game[]}} games
 * @property {Readings} readings
 */

/** A request that got no answer. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {boolean} isBadRequest Whether the fault is in the question, so that asking again would not help.
   */
  constructor(message, isBadRequest) {
    super(message);
    this.isBadRequest = isBadRequest;
  }
}

/**
 * Whether `answer` is a failure that asking again may mend.
 * @param {unknown} answer
 * @returns {answer is Refusal & {isBadRequest: false}}
 */
export const isOutage = (answer) => answer instanceof Refusal && !answer.isBadRequest;

/** @param {unknown} answer */
export const isBadRequest = (answer) => answer instanceof Refusal && answer.isBadRequest;

/**
 * @template Answer
 * @param {Answer | Refusal} answer
 */
export const known = (answer) => (answer instanceof Refusal ? undefined : answer);

/** @type {Map<AbortSignal, Download>} What each question is waiting for. */
const waits = new Map();
/** @type {(download: Download | undefined) => void} */
let onDownload = () => {};

/** @param {typeof onDownload} listener Is told how far the backend is with a file that it needs, or that it needs none. */
export function watchDownloads(listener) {
  onDownload = listener;
}

/**
 * The answer, or why there is none. Once `signal` has aborted this only throws, so no late answer gets through.
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {Record<string, string | undefined>} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<Routes[Route] | Refusal>}
 */
export async function ask(route, parameters, signal) {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  const reply = await send(route, new URLSearchParams(given), signal, (download) => {
    if (download) waits.set(signal, download);
    else waits.delete(signal);
    onDownload([...waits.values()].at(-1));
  });
  signal.throwIfAborted();
  return "answer" in reply ? reply.answer : new Refusal(reply.problem, reply.isBadRequest);
}
