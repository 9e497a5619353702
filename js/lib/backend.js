// Stands in for the server when the explorer is a static site. It takes the place of web/page/backend.js.

/** @import { Send } from "../../web/page/backend.js" */
import { TABLES } from "../dist/tables.js";
import { Engine } from "./engine.js";
import { NoughtsError } from "./error.js";
import { Pool } from "./pool.js";
import { gather } from "./setup.js";

/** They need no table and no search, so they are answered on this thread, before any table is fetched. */
const ABOUT_NAMES = ["games", "readings"];
/** The game on show, and one that the page is leaving or about to open. */
const MAX_GAMES = 2;

/** @type {Engine | undefined} */
let menu;
/** @type {Map<string, Promise<Pool>>} By game. The one asked about last comes last. */
const pools = new Map();

// The page's policy lets no string become markup or the address of a script, so the worker's has to be let through.
/** @type {any} */ (globalThis).trustedTypes?.createPolicy("default", {
  createScriptURL: (/** @type {string} */ url) => (url === new URL("../dist/thread.js", import.meta.url).href ? url : null),
});

/** @type {Send} */
export async function send(route, parameters, signal) {
  const request = `${route}?${parameters}`;
  try {
    if (!ABOUT_NAMES.includes(route)) return { answer: await (await poolOf(`${parameters.get("game")}`)).ask(request, signal) };
    menu ??= new Engine({ ...(await gather("tic-tac-toe", { table: false }, {})).setup, stored: Object.keys(TABLES) });
    return { answer: menu.ask(request) };
  } catch (error) {
    if (!(error instanceof NoughtsError)) throw error;
    return { problem: error.message, isBadRequest: error.code === "refused" };
  }
}

/** @param {string} game */
function poolOf(game) {
  const pool = pools.get(game) ?? gather(game, {}, TABLES).then(({ setup }) => Pool.open(setup, {}));
  pools.delete(game);
  pools.set(game, pool);
  // The table may be there on another try.
  pool.catch(() => pools.get(game) === pool && pools.delete(game));
  for (const [oldest, unused] of [...pools].slice(0, -MAX_GAMES)) {
    pools.delete(oldest);
    unused.then((pool) => pool.close(), () => {});
  }
  return pool;
}
