// Fetches or reads the files of one load, and counts their bytes.

/** @import { ErrorCode, LoadOptions, PackagedFile, Progress, Source } from "../types/index.js" */
import { NoughtsError } from "./error.js";
import { builtin, isNode, pathOf } from "./node.js";

export const BUNDLER_ADVICE = 'If the package is bundled, see "Bundlers" in its README';

export class Files {
  /** @type {Progress[]} That of each download. */
  #counts = [];
  #options;

  /** @param {Pick<LoadOptions, "assets" | "signal" | "onProgress">} options */
  constructor(options) {
    this.#options = options;
  }

  /**
   * @param {PackagedFile} file
   * @param {ErrorCode} code What it is a file of.
   */
  addressOf({ name, url }, code) {
    const { assets } = this.#options;
    try {
      return assets === undefined ? `${url()}` : `${assets}`.replace(/[^/]$/, "$&/") + name;
    } catch (cause) {
      const message = `this bundle does not know where ${name} is. Host a copy of noughts/dist, and give its address as assets`;
      throw new NoughtsError(code, message, { cause });
    }
  }

  /**
   * @param {Source} source
   * @param {ErrorCode} code
   * @returns {Promise<{bytes: Uint8Array<ArrayBuffer>, origin?: string}>}
   */
  async read(source, code) {
    if (source instanceof ArrayBuffer) return { bytes: new Uint8Array(source) };
    if (ArrayBuffer.isView(source)) {
      return { bytes: new Uint8Array(/** @type {ArrayBuffer} */ (source.buffer), source.byteOffset, source.byteLength) };
    }
    const file = isPackaged(source) ? source : undefined;
    if (!file && typeof source !== "string" && !(source instanceof URL)) {
      throw new NoughtsError("refused", `${code === "table" ? code : "wasm"} is a URL, a path or bytes, not ${source}`);
    }
    const address = file ? this.addressOf(file, code) : `${source}`;
    // A bundler may put a small file into its address.
    const origin = address.replace(/^data:.*/s, "the bundled file");
    try {
      return { bytes: await this.#download(address, file?.size), origin };
    } catch (cause) {
      this.#options.signal?.throwIfAborted();
      const advice = file && code === "engine" ? `. ${BUNDLER_ADVICE}` : "";
      throw new NoughtsError(code, `cannot read ${origin}: ${/** @type {Error} */ (cause).message}${advice}`, { cause });
    }
  }

  /**
   * @param {string} address In Node it may be a path.
   * @param {number} [size] If it is known. A server that compresses the file does not tell.
   */
  async #download(address, size) {
    const { signal } = this.#options;
    const count = { loaded: 0, total: size ?? 0 };
    this.#counts.push(count);
    if (isNode && !/^(https?|data|blob):/i.test(address)) {
      const bytes = await (await builtin("fs")).promises.readFile(await pathOf(address), { signal });
      this.#report(Object.assign(count, { loaded: bytes.length, total: bytes.length }));
      return bytes;
    }
    const response = await fetch(address, { signal });
    if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
    count.total = size ?? Number(response.headers.get("content-length"));
    const counter = new TransformStream({
      transform: (chunk, stream) => {
        count.loaded += chunk.length;
        this.#report(count);
        stream.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
  }

  /** @param {Progress} changed */
  #report(changed) {
    changed.total = Math.max(changed.total, changed.loaded);
    const sum = (/** @type {keyof Progress} */ field) => this.#counts.reduce((bytes, count) => bytes + count[field], 0);
    this.#options.onProgress?.({ loaded: sum("loaded"), total: sum("total") });
  }
}

/**
 * @param {any} source
 * @returns {source is PackagedFile}
 */
const isPackaged = (source) => typeof source?.url === "function";
