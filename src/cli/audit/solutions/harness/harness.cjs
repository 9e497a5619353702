// Runs a LeetCode 794 solution on one board a line. The arguments are its file, and the folder of its modules.

const { Console } = require("node:console");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { Writable } = require("node:stream");
const { inspect } = require("node:util");
const vm = require("node:vm");

/** @typedef {(board: string[]) => unknown} Checker */

const { writeSync } = fs;
const exit = process.exit.bind(process);

/** The exit status that `monitor.rs` knows. */
const OUT_OF_MEMORY = 112;

/** What `process.exit` throws. */
class Exit extends Error {}

/**
 * Where a solution may be, as expressions in its own scope.
 * @param {string} source
 */
function places(source) {
  const classes = [...source.matchAll(/\bclass\s+([\w$]+)/g)].map((match) => match[1]);
  const methods = ["Solution", ...classes].flatMap((name) => [
    `${name}.prototype.validTicTacToe && ((board) => new ${name}().validTicTacToe(board))`,
    `${name}.validTicTacToe.bind(${name})`,
  ]);
  return ["validTicTacToe", ...methods, "module.exports.validTicTacToe"];
}

/** Node cannot move a standard stream, so each way to write to one is led nowhere. */
function silence() {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  Object.defineProperties(process, { stdout: { value: nowhere }, stderr: { value: nowhere } });
  Object.assign(console, new Console(nowhere));
  /** @type {(file: number, text: string, ...rest: any[]) => number} */
  const write = (file, text, ...rest) => (file <= 2 ? Buffer.byteLength(text) : writeSync(file, text, ...rest));
  Object.assign(fs, { writeSync: write });
  process.exit = (code) => {
    throw new Exit(`process.exit(${code ?? ""})`);
  };
}

/**
 * Gives the solution what a module has, and LeetCode's `_` if lodash is installed.
 * @param {string} parts
 */
function supplyGlobals(parts) {
  const require = createRequire(path.resolve(parts, "solution.js"));
  const exports = {};
  const names = { __dirname: process.cwd(), __filename: process.argv[2] };
  Object.assign(globalThis, { require, exports, module: { exports }, ...names });
  Object.defineProperty(globalThis, "_", {
    configurable: true,
    get: () => require("lodash"),
    set(value) {
      Object.defineProperty(globalThis, "_", { value, writable: true });
    },
  });
}

/**
 * Runs a file. A demonstration in it may end by `exit`, or fail for want of input.
 * @param {string} source
 */
function run(source) {
  let lacksInput = false;
  for (const name of /** @type {const} */ (["readFileSync", "readSync", "openSync"])) {
    /** @type {Function} */
    const original = fs[name];
    /** @type {(file: unknown, ...rest: unknown[]) => unknown} */
    const watched = (file, ...rest) => {
      lacksInput ||= file === 0 || file === "/dev/stdin";
      return original(file, ...rest);
    };
    Object.assign(fs, { [name]: watched });
  }
  try {
    vm.runInThisContext(source);
  } catch (error) {
    // No input would supply a missing name or module.
    const isMissing = error instanceof ReferenceError || Object(error).code === "MODULE_NOT_FOUND";
    if (!(error instanceof Exit) && (isMissing || !lacksInput)) throw error;
  }
}

/**
 * @param {string} file
 * @returns {Checker}
 */
function load(file) {
  const source = fs.readFileSync(file, "utf8");
  run(source);
  // A word after `class` need not be a name, and only `eval` lets a syntax error be caught.
  const found = places(source).map((place) => vm.runInThisContext(`try { eval(${JSON.stringify(place)}) } catch {}`));
  const checker = found.find((value) => typeof value === "function");
  if (!checker) throw new ReferenceError("there is no validTicTacToe");
  return checker;
}

/** @param {unknown} value */
function describe(value) {
  return (value instanceof Error ? String(value) : inspect(value)).replace(/\s+/g, " ").slice(0, 200);
}

/**
 * @param {Checker} checker
 * @param {string} line
 */
function reply(checker, line) {
  try {
    const result = checker(line.replaceAll(".", " ").split("/"));
    const isTruth = typeof result === "boolean" || result === 0 || result === 1;
    return isTruth ? String(Boolean(result)) : `returned ${describe(result)}`;
  } catch (error) {
    if (error instanceof RangeError && error.message === "Array buffer allocation failed") exit(OUT_OF_MEMORY);
    return `raised ${describe(error)}`;
  }
}

// All boards are read first, so that a solution finds its standard input at an end.
const boards = fs.readFileSync(0, "utf8").split("\n").slice(0, -1);
silence();
supplyGlobals(process.argv[3]);
try {
  const checker = load(process.argv[2]);
  // Each reply goes out at once, so that a hang or a crash is on the next board.
  for (const line of boards) writeSync(1, `${reply(checker, line)}\n`);
} catch (error) {
  writeSync(2, `${describe(error)}\n`);
  exit(1);
}
// The solution's timers get no say.
exit(0);
