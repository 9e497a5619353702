// The one way in which the page waits for its backend.

/** @import { Refusal } from "./api.js" */
import { isOutage } from "./api.js";

/**
 * The answer to the latest question of one kind. A new question aborts the one before, so no late answer gets through.
 * @template Answer
 */
export class Query {
  /** @type {Answer | Refusal | undefined} */
  answer;
  /** @type {string | undefined} Names the question. */
  key;
  /** @type {((signal: AbortSignal) => Promise<Answer | Refusal>) | undefined} */
  #task;
  #controller = new AbortController();
  #onAnswer;

  /** @param {() => void} onAnswer */
  constructor(onAnswer) {
    this.#onAnswer = onAnswer;
  }

  /**
   * Asks, unless that question has been asked. Without a key there is no question.
   * @param {string | false | undefined} key
   * @param {(signal: AbortSignal) => Promise<Answer | Refusal>} task
   */
  follow(key, task) {
    if (!key) this.drop();
    else if (key !== this.key) this.run(key, task);
  }

  /**
   * @param {string} key
   * @param {(signal: AbortSignal) => Promise<Answer | Refusal>} task
   */
  async run(key, task) {
    this.drop();
    this.key = key;
    this.#task = task;
    const { signal } = (this.#controller = new AbortController());
    try {
      const answer = await task(signal);
      signal.throwIfAborted();
      this.answer = answer;
    } catch (error) {
      if (signal.aborted) return;
      throw error;
    }
    this.#onAnswer();
  }

  /** Asks again, if that may help. */
  retry() {
    if (isOutage(this.answer) && this.key && this.#task) this.run(this.key, this.#task);
  }

  drop() {
    this.#controller.abort();
    this.key = this.answer = undefined;
  }
}

/**
 * Waits, and then throws if `signal` has aborted.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
