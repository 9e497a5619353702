// Starts the worker's script, in a browser or in Node.

/** @import { Reply } from "./thread.js" */
/** @import { WorkerOptions } from "../types/worker.js" */
import SCRIPT from "../dist/script.js";
import { Files } from "./files.js";
import { builtin, isNode, pathOf } from "./node.js";

/**
 * @typedef {object} Thread
 * @property {(message: unknown) => void} post
 * @property {(isBusy: boolean) => void} keepAlive Whether Node's process is to wait for it.
 * @property {() => void} terminate
 */

/** @typedef {(onReply: (reply: Reply) => void, onFailure: (cause: unknown) => void) => Thread} Spawn */

/**
 * @param {WorkerOptions} options
 * @returns {Promise<Spawn>}
 */
export async function spawner({ worker, assets }) {
  const address = `${worker ?? new Files({ assets }).addressOf(SCRIPT, "engine")}`;
  // Deno and Bun have both kinds of worker, and only Node's kind lets the process end. A page may have both too.
  if (isNode && !("document" in globalThis && "Worker" in globalThis)) return inNode(address);
  if ((worker ?? assets) !== undefined) return inBrowser(() => new Worker(address, { type: "module" }));
  // Bundlers look for just this form.
  return inBrowser(() => new Worker(new URL("../dist/thread.js", import.meta.url), { type: "module" }));
}

/**
 * @param {string} address
 * @returns {Promise<Spawn>}
 */
async function inNode(address) {
  const [threads, path] = [await builtin("worker_threads"), await pathOf(address)];
  return (onReply, onFailure) => {
    // The flags of the process, such as --input-type, are not meant for this file.
    const worker = new threads.Worker(path, { execArgv: [] });
    worker.on("message", onReply).on("error", onFailure);
    return {
      post: (message) => worker.postMessage(message),
      keepAlive: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      terminate: () => worker.terminate(),
    };
  };
}

/**
 * @param {() => Worker} start
 * @returns {Spawn}
 */
const inBrowser = (start) => (onReply, onFailure) => {
  const worker = start();
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onFailure(event.message ?? "its script, thread.js, did not load");
  };
  return { post: (message) => worker.postMessage(message), keepAlive: () => {}, terminate: () => worker.terminate() };
};
