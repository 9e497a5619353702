// The workers of one game. A search cannot be interrupted, so it is stopped by ending its worker.

/** @import { WorkerOptions } from "../types/worker.js" */
/** @import { Setup } from "./engine.js" */
/** @import { Spawn, Thread } from "./spawn.js" */
/** @import { Reply } from "./thread.js" */
import { NoughtsError } from "./error.js";
import { spawner } from "./spawn.js";

/** A few, so that a lookup need not wait for a search. Each has a copy of the table. */
const MAX_WORKERS = 4;
/** An aborted call that ends within this time keeps its worker, since a new one would take as long to start. */
const GRACE_MILLISECONDS = 100;

/** @typedef {{request: string, resolve(answer: unknown): void, reject(reason: unknown): void}} Call */

export class Pool {
  /** @type {Map<Thread, Call | undefined>} Each worker, and the call that it is busy with. */
  #workers = new Map();
  /** @type {Set<Call>} In order of arrival. */
  #waiting = new Set();
  #isClosed = false;
  #setup;
  #spawn;

  /**
   * A pool whose first worker has started, and has found the table sound.
   * @param {Setup} setup
   * @param {WorkerOptions} options
   */
  static async open(setup, options) {
    const pool = new Pool(setup, await spawner(options));
    await pool.ask("games?", options.signal).catch((error) => {
      pool.close();
      throw error;
    });
    return pool;
  }

  /**
   * @param {Setup} setup
   * @param {Spawn} spawn
   */
  constructor(setup, spawn) {
    this.#setup = setup;
    this.#spawn = spawn;
  }

  /**
   * @param {string} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<any>} The answer of the request's route.
   */
  async ask(request, signal) {
    if (signal && !(signal instanceof AbortSignal)) throw new NoughtsError("refused", "signal is not an AbortSignal");
    signal?.throwIfAborted();
    if (this.#isClosed) throw closed();
    let abort = () => {};
    return new Promise((resolve, reject) => {
      const call = { request, resolve, reject };
      abort = () => this.#abort(call, signal?.reason);
      signal?.addEventListener("abort", abort);
      this.#waiting.add(call);
      this.#dispatch();
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  close() {
    this.#isClosed = true;
    for (const call of this.#waiting) call.reject(closed());
    this.#waiting.clear();
    for (const worker of this.#workers.keys()) this.#end(worker, closed());
  }

  #dispatch() {
    for (const call of this.#waiting) {
      const idle = this.#workerWith(undefined);
      if (!idle && this.#workers.size >= MAX_WORKERS) return;
      this.#waiting.delete(call);
      try {
        this.#assign(idle ?? this.#start(), call);
      } catch (cause) {
        call.reject(failed(cause));
      }
    }
  }

  #start() {
    const worker = this.#spawn(
      (reply) => this.#settle(worker, reply),
      (cause) => this.#end(worker, failed(cause)),
    );
    worker.post(this.#setup);
    return worker;
  }

  /**
   * @param {Thread} worker
   * @param {Call | undefined} call
   */
  #assign(worker, call) {
    this.#workers.set(worker, call);
    worker.keepAlive(call !== undefined);
    if (call) worker.post(call.request);
  }

  /**
   * @param {Thread} worker
   * @param {Reply} reply
   */
  #settle(worker, reply) {
    const call = this.#workers.get(worker);
    // The last words of a worker that has been ended.
    if (!call) return;
    if ("answer" in reply) call.resolve(reply.answer);
    else call.reject(new NoughtsError(reply.code, reply.message));
    this.#assign(worker, undefined);
    this.#dispatch();
  }

  /**
   * @param {Call} call
   * @param {unknown} reason
   */
  #abort(call, reason) {
    call.reject(reason);
    if (this.#waiting.delete(call)) return;
    setTimeout(() => {
      const worker = this.#workerWith(call);
      if (worker) this.#end(worker, reason);
    }, GRACE_MILLISECONDS);
  }

  /**
   * @param {Thread} worker
   * @param {unknown} reason What its call fails with.
   */
  #end(worker, reason) {
    this.#workers.get(worker)?.reject(reason);
    this.#workers.delete(worker);
    worker.terminate();
    this.#dispatch();
  }

  /** @param {Call | undefined} call */
  #workerWith(call) {
    return [...this.#workers].find(([, busyWith]) => busyWith === call)?.[0];
  }
}

const closed = () => new NoughtsError("refused", "the game has been closed");

/** @param {unknown} cause */
const failed = (cause) => new NoughtsError("engine", `cannot run a worker: ${cause}`, { cause });
