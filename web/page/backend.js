// Who answers the page: here `noughts serve`. The static site replaces this file by one that asks a worker.

/** @typedef {{game?: string, loaded: number, total: number}} Download That of a game's table, or else of the engine. */

/**
 * @callback Send
 * @param {string} route
 * @param {URLSearchParams} parameters
 * @param {AbortSignal} signal
 * @param {(download: Download | undefined) => void} [onDownload] Is told of what the answer waits for, and when that ends.
 * @returns {Promise<{answer: any} | {problem: string, isBadRequest: boolean}>}
 */

const INTERNAL = ["inspect", "games", "readings"];

/** @type {Send} */
export async function send(route, parameters, signal) {
  try {
    const response = await fetch(`${INTERNAL.includes(route) ? "internal" : "api"}/${route}?${parameters}`, { signal });
    if (response.status === 414 || response.status === 431) return { problem: "That text is too long.", isBadRequest: true };
    const answer = await response.json();
    return response.ok ? { answer } : { problem: answer.error, isBadRequest: response.status === 400 };
  } catch {
    return { problem: "The server does not answer. Is `noughts serve` still running?", isBadRequest: false };
  }
}
