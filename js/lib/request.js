// Turns the arguments of a call into a request, which is written as for the HTTP API. The engine checks the values.

/** @import { Position } from "../types/index.js" */
import { NoughtsError } from "./error.js";

const POSITIONS = "a position is a board as a string or an array, or { moves } with a string or an array";
const NUMBER = /^\s*-?\d+(\.0)?\s*$/;
const TWO_READINGS =
  "a list of numbers as strings could count from 0 or from 1: give actions from 0 as numbers, as in [3, 3], " +
  'or say that they count from 1 with { move_format: "column" } or "cell"';

/**
 * A request about the whole game.
 * @param {string} route
 * @param {object} [options]
 * @param {Record<string, string>} [subject]
 */
export function request(route, options = {}, subject = {}) {
  if (!isRecord(options)) throw new NoughtsError("refused", `the options of ${route} are an object`);
  const parameters = new URLSearchParams(subject);
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && name !== "signal") parameters.append(name, textOfOption(name, value));
  }
  return `${route}?${parameters}`;
}

/**
 * A request about a position.
 * @param {string} route
 * @param {Position} position
 * @param {{move_format?: string}} [options]
 */
export function requestAbout(route, position, options) {
  if (!isRecord(position)) return request(route, options, { board: asText(position) });
  const { moves, ...others } = /** @type {{moves: unknown}} */ (position);
  for (const name in others) throw new NoughtsError("refused", `${POSITIONS}, and has no ${name}`);
  const list = asArray(moves);
  if (list && options?.move_format === undefined) {
    if (list.every((move) => typeof move === "number")) return request(route, options, { actions: `${list}` });
    if (list.some((move) => typeof move === "string" && NUMBER.test(move))) throw new NoughtsError("refused", TWO_READINGS);
  }
  return request(route, options, { moves: asText(moves) });
}

/**
 * @param {string} name
 * @param {unknown} value
 */
const textOfOption = (name, value) => (name === "distance" && Array.isArray(value) ? value.join("-") : String(value));

/**
 * An array becomes JSON, which is one of the notations.
 * @param {unknown} value
 */
function asText(value) {
  if (typeof value === "string") return value;
  if (!asArray(value)) throw new NoughtsError("refused", POSITIONS);
  // JSON would write NaN as null, which is an empty cell.
  const plain = (/** @type {string} */ _, /** @type {unknown} */ item) => {
    if (typeof item === "string" || Number.isFinite(item) || item === null || item === undefined) return item;
    if (Array.isArray(item) || isRecord(item)) return item;
    if (ArrayBuffer.isView(item)) return asArray(item);
    throw new Error(`it holds ${String(item)}`);
  };
  try {
    return JSON.stringify(value, plain);
  } catch (cause) {
    throw new NoughtsError("refused", `cannot read the array: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/**
 * @param {unknown} value
 * @returns {unknown[] | undefined}
 */
const asArray = (value) =>
  Array.isArray(value) || ArrayBuffer.isView(value) ? Array.from(/** @type {unknown[]} */ (value)) : undefined;

/** @param {unknown} value */
const isRecord = (value) => typeof value === "object" && value !== null && !asArray(value);
