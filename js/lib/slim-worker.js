// The entry point `noughts/slim/worker`, whose calls run on other threads. It brings no table into a bundle.

/** @import { WorkerGame, WorkerOptions } from "../types/worker.js" */
/** @import { Tables } from "./setup.js" */
import { Pool } from "./pool.js";
import { request, requestAbout } from "./request.js";
import { gather } from "./setup.js";

export { NoughtsError } from "./error.js";
export { openTable } from "./table.js";

/**
 * @param {string} game
 * @param {WorkerOptions} options
 * @param {Tables} tables
 * @returns {Promise<WorkerGame>}
 */
export async function load(game = "tic-tac-toe", { worker, ...options } = {}, tables = {}) {
  const { setup, rules } = await gather(game, options, tables);
  const pool = await Pool.open(setup, { ...options, worker });
  return {
    ...rules,
    check: async (position, options) => pool.ask(requestAbout("check", position, options), options?.signal),
    solve: async (position, options) => pool.ask(requestAbout("solve", position, options), options?.signal),
    move: async (position, options) => pool.ask(requestAbout("move", position, options), options?.signal),
    puzzle: async (options) => pool.ask(request("puzzle", options), options?.signal),
    stats: async (options) => pool.ask(request("stats", options), options?.signal),
    close: () => pool.close(),
  };
}
