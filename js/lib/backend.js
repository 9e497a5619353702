// Stands in for the server when the explorer is a static site. It takes the place of web/page/backend.js.

/** @import { Download, Send } from "../../web/page/backend.js" */
/** @import { Progress } from "../types/index.js" */
import { TABLES } from "../dist/tables.js";
import { Engine } from "./engine.js";
import { NoughtsError } from "./error.js";
import { Files } from "./files.js";
import { Pool } from "./pool.js";
import { compile, gather } from "./setup.js";

/** They need no table and no search, so they are answered on this thread, before any table is fetched. */
const ABOUT_NAMES = ["games", "readings"];
/** The game on show, and one that the page is leaving or about to open. */
const MAX_GAMES = 2;
const STALL_SECONDS = 10;

const WORKER = new URL("../dist/thread.js", import.meta.url).href;

// The page's policy lets no string become markup or the address of a script, so the worker's has to be let through.
/** @type {any} */ (globalThis).trustedTypes?.createPolicy("default", {
  createScriptURL: (/** @type {string} */ url) => (url === WORKER ? url : null),
});

/**
 * @param {object} site What scripts/site.js knows beforehand.
 * @param {unknown[]} site.offered The menu.
 * @param {Record<string, string>} site.games The game in it that each usual name stands for.
 * @param {number} site.packedSize That of the module.
 * @returns {Send}
 */
export function backend({ offered, games, packedSize }) {
  /** @type {Load<{module: WebAssembly.Module, menu: Engine}> | undefined} */
  let engine;
  /** @type {Map<string, Load<Pool>>} By game. The one asked about last comes last. */
  const pools = new Map();

  /**
   * @param {string} game
   * @param {WebAssembly.Module} wasm
   */
  function poolOf(game, wasm) {
    const open = async (/** @type {Watch} */ watch) =>
      Pool.open((await gather(game, { wasm, ...watch }, TABLES)).setup, { worker: WORKER, signal: watch.signal });
    const pool = pools.get(game)?.unlessFailed ?? new Load({ game, loaded: 0, total: TABLES[game]?.size ?? 0 }, open);
    pools.delete(game);
    pools.set(game, pool);
    for (const [oldest, unused] of [...pools].slice(0, -MAX_GAMES)) {
      pools.delete(oldest);
      unused.stop();
      unused.result.then((pool) => pool.close(), () => {});
    }
    return pool;
  }

  return async (route, parameters, signal, onDownload = () => {}) => {
    const [game, request] = [parameters.get("game") ?? "", `${route}?${parameters}`];
    if (route === "games" && Object.hasOwn(games, game)) return { answer: { chosen: games[game], offered } };
    try {
      engine = engine?.unlessFailed ?? new Load({ loaded: 0, total: packedSize }, loadEngine);
      const { module, menu } = await engine.wait(signal, onDownload);
      if (ABOUT_NAMES.includes(route)) return { answer: menu.ask(request) };
      return { answer: await (await poolOf(game, module).wait(signal, onDownload)).ask(request, signal) };
    } catch (error) {
      if (!(error instanceof NoughtsError)) throw error;
      return { problem: error.message, isBadRequest: error.code === "refused" };
    }
  };
}

/** @param {Watch} watch */
async function loadEngine(watch) {
  const files = new Files(watch);
  const { bytes, origin } = await files.read(new URL("../dist/noughts.wasm.packed", import.meta.url), "engine");
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const unpacked = await new Response(stream).arrayBuffer().catch((cause) => {
    throw new NoughtsError("engine", `${origin} is damaged`, { cause });
  });
  const module = await compile(unpacked, files);
  return { module, menu: new Engine({ module, game: "tic-tac-toe", stored: Object.keys(TABLES) }) };
}

/** @typedef {{signal: AbortSignal, onProgress: (progress: Progress) => void}} Watch */

/**
 * One download and what is made of it, for all the questions that wait for it. It fails if the bytes stop coming.
 * @template Result
 */
class Load {
  #controller = new AbortController();
  /** @type {Set<(download: Download) => void>} */
  #listeners = new Set();
  /** @type {Download | undefined} Until it ends. A game without a table has none. */
  #download;
  #hasFailed = false;

  /**
   * @param {Download} download
   * @param {(watch: Watch) => Promise<Result>} task
   */
  constructor(download, task) {
    const stalled = `The download has stalled: nothing has come for ${STALL_SECONDS} seconds. Check your connection.`;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    const onProgress = (/** @type {Progress} */ { loaded }) => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#controller.abort(new NoughtsError("engine", stalled)), 1000 * STALL_SECONDS);
      if (download.total > 0) this.#download = { ...download, loaded };
      if (this.#download) for (const listener of this.#listeners) listener(this.#download);
    };
    onProgress(download);
    this.result = task({ signal: this.#controller.signal, onProgress }).finally(() => {
      clearTimeout(timer);
      this.#download = undefined;
    });
    this.result.catch(() => (this.#hasFailed = true));
  }

  /**
   * The file may be there on another try.
   * @returns {Load<Result> | undefined}
   */
  get unlessFailed() {
    return this.#hasFailed ? undefined : this;
  }

  stop() {
    this.#controller.abort(new NoughtsError("engine", "the download was stopped for that of another game"));
  }

  /**
   * @param {AbortSignal} signal
   * @param {(download: Download | undefined) => void} onDownload
   * @returns {Promise<Result>}
   */
  wait(signal, onDownload) {
    this.#listeners.add(onDownload);
    onDownload(this.#download);
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      this.result.then(resolve, reject);
    }).finally(() => {
      this.#listeners.delete(onDownload);
      onDownload(undefined);
    });
  }
}
