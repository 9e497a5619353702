// Gathers what a game needs: the module, and the game's table.

/** @import { LoadOptions, PackagedFile, Rules, Source } from "../types/index.js" */
/** @import { Setup } from "./engine.js" */
import CODE from "../dist/code.js";
import { Engine } from "./engine.js";
import { NoughtsError } from "./error.js";
import { BUNDLER_ADVICE, Files } from "./files.js";

/** @typedef {Record<string, PackagedFile | undefined>} Tables By the names of their games. */

/** A table is held in memory, of which a WebAssembly module has 4 GB at most. */
const MAX_TABLE_BYTES = 1e9;

/** @type {WebAssembly.Module | undefined} The one that comes with the package. All games share it. */
let packaged;

/**
 * @param {string} game
 * @param {LoadOptions} options
 * @param {Tables} tables
 * @returns {Promise<{setup: Setup, rules: Rules}>}
 */
export async function gather(game, { table, wasm, ...options }, tables) {
  if (typeof game !== "string") throw new NoughtsError("refused", `a game is named by a string, such as "connect-four"`);
  const files = filesFor("load takes table", options);
  const tableOf = (/** @type {string} */ name) => {
    const source = table === undefined && Object.hasOwn(tables, name) ? tables[name] : table;
    return source === false || source === undefined ? undefined : readTable(source, files);
  };
  // Only the module knows every spelling of a name, but the usual ones need not wait for it.
  const early = tableOf(game);
  early?.catch(() => {});
  const module = await moduleOf(wasm, files);
  const rules = rulesOf(new Engine({ module, game }));
  const { bytes, origin } = (await (early ?? tableOf(rules.name))) ?? {};
  options.signal?.throwIfAborted();
  return { setup: { module, game: rules.name, table: bytes, origin }, rules };
}

/**
 * @param {string} takes The call and its own option, to refuse any other.
 * @param {Omit<LoadOptions, "table" | "wasm">} options
 */
export function filesFor(takes, { assets, signal, onProgress, ...others }) {
  for (const name in others) throw new NoughtsError("refused", `${takes}, wasm, assets, signal and onProgress, but not ${name}`);
  if (onProgress !== undefined && typeof onProgress !== "function") throw new NoughtsError("refused", "onProgress is not a function");
  signal?.throwIfAborted();
  return new Files({ assets, signal, onProgress });
}

/**
 * @param {Source} source
 * @param {Files} files
 */
export async function readTable(source, files) {
  const table = await files.read(source, "table");
  if (table.bytes.length > MAX_TABLE_BYTES) throw new NoughtsError("table", "a table may have up to 1 GB");
  return table;
}

/**
 * @param {LoadOptions["wasm"]} wasm
 * @param {Files} files
 */
export async function moduleOf(wasm, files) {
  return wasm === undefined ? (packaged ??= await compile(CODE, files)) : compile(wasm, files);
}

/**
 * @param {Source | WebAssembly.Module} source
 * @param {Files} files
 */
export async function compile(source, files) {
  if (source instanceof WebAssembly.Module) return source;
  const { bytes, origin = "the given wasm" } = await files.read(source, "engine");
  return WebAssembly.compile(bytes).catch((cause) => {
    const advice = source === CODE ? `. ${BUNDLER_ADVICE}` : "";
    throw new NoughtsError("engine", `cannot compile ${origin}: ${cause.message}${advice}`, { cause });
  });
}

/**
 * @param {Engine} engine
 * @returns {Rules}
 */
function rulesOf(engine) {
  /** @type {{chosen: string, offered: Rules[]}} */
  const { chosen, offered } = engine.ask("games?");
  const [{ name, rows, cols, k, gravity, misere }] = offered.filter((game) => game.name === chosen);
  return { name, rows, cols, k, gravity, misere };
}
