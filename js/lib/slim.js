// The entry point `noughts/slim`, whose calls answer at once, on the caller's thread. It brings no table into a bundle.

/** @import { Game, LoadOptions } from "../types/index.js" */
/** @import { Tables } from "./setup.js" */
import { Engine } from "./engine.js";
import { request, requestAbout } from "./request.js";
import { gather } from "./setup.js";

export { NoughtsError } from "./error.js";
export { openTable } from "./table.js";

/**
 * @param {string} game
 * @param {LoadOptions} options
 * @param {Tables} tables
 * @returns {Promise<Game>}
 */
export async function load(game = "tic-tac-toe", options = {}, tables = {}) {
  const { setup, rules } = await gather(game, options, tables);
  const engine = new Engine(setup);
  return {
    ...rules,
    check: (position, options) => engine.ask(requestAbout("check", position, options)),
    solve: (position, options) => engine.ask(requestAbout("solve", position, options)),
    move: (position, options) => engine.ask(requestAbout("move", position, options)),
    puzzle: (options) => engine.ask(request("puzzle", options)),
    stats: () => engine.ask(request("stats")),
  };
}
