// An instance of the WebAssembly module. src/exports.rs is the other side of it.

import { NoughtsError } from "./error.js";

/**
 * All that it takes to start an engine. It can be sent to a worker.
 * @typedef {object} Setup
 * @property {WebAssembly.Module} module
 * @property {string} [game] Without one, the table is that of a custom game.
 * @property {Uint8Array} [table]
 * @property {string} [origin] Where the table came from.
 * @property {string[]} [stored] The games that a menu is to offer with a table.
 */

/** @typedef {"start" | "open_table" | "ask" | "open_custom" | "custom_stats" | "look_up"} Entry */
/** @typedef {Record<Entry | "length", () => number> & {buffer(length: number): number, memory: WebAssembly.Memory}} Exports */

const ANSWERED = 0;
const REFUSED = 1;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Answers questions about one game, on this thread. */
export class Engine {
  #setup;
  /** @type {Exports | undefined} */
  #exports;

  /** @param {Setup} setup */
  constructor(setup) {
    this.#setup = setup;
    this.#exports = instantiate(setup);
  }

  /**
   * @param {string} request Such as `solve?moves=4453`.
   * @param {Entry} entry
   * @returns {any} The answer.
   */
  ask(request, entry = "ask") {
    this.#exports ??= instantiate(this.#setup);
    try {
      return JSON.parse(call(this.#exports, entry, encoder.encode(request)));
    } catch (error) {
      // A trap leaves the memory in no known state, so the next call gets a new instance.
      if (error instanceof NoughtsError && error.code === "engine") this.#exports = undefined;
      throw error;
    }
  }
}

/** @param {Setup} setup */
function instantiate({ module, game, table, origin, stored = [] }) {
  let exports;
  try {
    exports = /** @type {Exports} */ (new WebAssembly.Instance(module).exports);
  } catch (cause) {
    throw new NoughtsError("engine", `cannot start the WebAssembly module: ${cause}`, { cause });
  }
  const seed = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  if (game !== undefined) call(exports, "start", encoder.encode(JSON.stringify({ game, origin, seed, stored })));
  if (table) call(exports, game === undefined ? "open_custom" : "open_table", table);
  return exports;
}

/**
 * @param {Exports} exports
 * @param {Entry} entry
 * @param {Uint8Array} request
 */
function call(exports, entry, request) {
  let status, reply;
  try {
    view(exports, request.length).set(request);
    status = exports[entry]();
    reply = decoder.decode(view(exports, exports.length()));
  } catch (cause) {
    throw new NoughtsError("engine", `the WebAssembly module stopped, perhaps for lack of memory: ${cause}`, { cause });
  }
  if (status === ANSWERED) return reply;
  throw new NoughtsError(status === REFUSED ? "refused" : "table", reply);
}

/**
 * @param {Exports} exports
 * @param {number} length
 */
function view(exports, length) {
  // An address arrives as a signed number. Sizing the buffer may grow the memory, so that is looked at afterwards.
  const address = exports.buffer(length) >>> 0;
  return new Uint8Array(exports.memory.buffer, address, length);
}
