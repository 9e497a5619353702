// What a worker runs. Its first message is the setup, and each later one is a request that gets a reply.
// The build joins it with its imports into dist/thread.js, so that an app has only one file to host.

/** @import { ErrorCode } from "../types/index.js" */
/** @import { Setup } from "./engine.js" */
import { Engine } from "./engine.js";
import { NoughtsError } from "./error.js";
import { builtin } from "./node.js";

/** @typedef {{answer: unknown} | {code: ErrorCode, message: string}} Reply An error would lose its code on the way. */

/** @type {Setup} */
let setup;
/** @type {Engine | undefined} */
let engine;

/**
 * @param {string} request
 * @returns {Reply}
 */
function reply(request) {
  try {
    engine ??= new Engine(setup);
    return { answer: engine.ask(request) };
  } catch (error) {
    if (error instanceof NoughtsError) return { code: error.code, message: error.message };
    throw error;
  }
}

/** @param {any} port The worker's own scope, or in Node its port to the parent. */
function listen(port) {
  port.addEventListener("message", (/** @type {MessageEvent<Setup | string>} */ { data }) => {
    if (typeof data === "string") port.postMessage(reply(data));
    else setup = data;
  });
}

if ("postMessage" in globalThis) listen(globalThis);
else builtin("worker_threads").then(({ parentPort }) => listen(parentPort));
