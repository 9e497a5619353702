// What only Node has.

export const isNode = globalThis.process?.versions?.node !== undefined;

/**
 * One of Node's own modules. Its name is put together at run time, so that no bundler goes looking for it.
 * @template {keyof Builtins} Name
 * @param {Name} name
 * @returns {Promise<Builtins[Name]>}
 */
export function builtin(name) {
  const specifier = `node:${name}`;
  return import(/* @vite-ignore */ /* webpackIgnore: true */ specifier);
}

/** @param {string} address A path, or a `file:` URL. */
export const pathOf = async (address) => (address.startsWith("file:") ? new URL(address) : (await builtin("path")).resolve(address));

/**
 * @typedef {object} Builtins
 * @property {typeof import("node:fs")} fs
 * @property {typeof import("node:path")} path
 * @property {typeof import("node:worker_threads")} worker_threads
 */
