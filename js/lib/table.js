// The table of a custom game, whose states are numbers. A lookup is too quick to need a worker.

/** @import { Entry, Source, Table, TableOptions, TableStats } from "../types/index.js" */
import { Engine } from "./engine.js";
import { NoughtsError } from "./error.js";
import { filesFor, moduleOf, readTable } from "./setup.js";

const DIGITS = /^\s*(\d+|0x[\da-f]+)\s*$/i;
const STATES = "a whole number from 0 to 2^64 - 1, as a BigInt, a safe integer or a string of digits";

/**
 * @param {Source} source
 * @param {TableOptions} options
 * @returns {Promise<Table>}
 */
export async function openTable(source, { canonical, wasm, ...options } = {}) {
  if (canonical !== undefined && typeof canonical !== "function") throw new NoughtsError("refused", "canonical is not a function");
  const files = filesFor("openTable takes canonical", options);
  const [module, { bytes, origin }] = await Promise.all([moduleOf(wasm, files), readTable(source, files)]);
  options.signal?.throwIfAborted();
  const engine = start(module, bytes, origin);
  /** @type {() => TableStats} */
  const stats = () => engine.ask("", "custom_stats");
  /** @type {(state: bigint) => Entry | null} */
  const find = (state) => engine.ask(`${state}`, "look_up");
  const holdsAll = stats().up_to_symmetry === false;
  return {
    stats,
    lookup(given) {
      const state = toState(given, "a state is");
      const kept = canonical ? toState(canonical(state), "canonical must return") : state;
      const entry = find(kept);
      if (entry) return entry;
      if (!canonical && !holdsAll) {
        const why = "the table may keep a symmetric state in its place: open it with { canonical }";
        throw new NoughtsError("refused", `cannot tell whether ${state} is reachable, since ${why}`);
      }
      if (kept !== state && find(state)) {
        throw new NoughtsError("refused", `the table was not made with this canonical: it holds ${state}, and not ${kept}`);
      }
      return null;
    },
  };
}

/**
 * @param {WebAssembly.Module} module
 * @param {Uint8Array} table
 * @param {string} [origin]
 */
function start(module, table, origin) {
  try {
    return new Engine({ module, table });
  } catch (cause) {
    if (!origin || !(cause instanceof NoughtsError)) throw cause;
    throw new NoughtsError(cause.code, `${origin}: ${cause.message}`, { cause });
  }
}

/**
 * @param {any} value
 * @param {string} subject The start of the message that refuses it.
 */
function toState(value, subject) {
  const isWhole = typeof value === "bigint" || Number.isSafeInteger(value) || (typeof value === "string" && DIGITS.test(value));
  const state = isWhole ? BigInt(value) : undefined;
  if (state !== undefined && BigInt.asUintN(64, state) === state) return state;
  const shown = typeof value === "object" && value !== null ? "an object" : typeof value === "string" ? JSON.stringify(value) : String(value);
  throw new NoughtsError("refused", `${subject} ${STATES}, not ${shown}`);
}
