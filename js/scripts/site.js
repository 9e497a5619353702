// Writes the explorer as static files: the page of web/, with this package in the place of the server.

import { cpSync, existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { TABLES } from "../dist/tables.js";
import { Engine } from "../lib/engine.js";

const PACKAGE = join(import.meta.dirname, "..");
const PAGE = join(PACKAGE, "../web/page");

/** As that of `noughts serve`, but with WebAssembly and a worker. A static host may send no headers. */
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; style-src 'self'; img-src 'self'; " +
  "connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types default";

/** @param {string} message */
function refuse(message) {
  console.error(message);
  process.exit(2);
}

if (process.argv.length !== 3) refuse("Usage: npm run site -- FOLDER");
// npm runs a script in the package's folder, wherever it was called.
const folder = resolve(process.env.INIT_CWD ?? ".", process.argv[2]);
const engine = join(folder, "noughts");
const isVacant = !existsSync(folder) || (statSync(folder).isDirectory() && readdirSync(folder).length === 0);
if (!isVacant && !existsSync(join(engine, "lib/backend.js"))) {
  refuse(`${folder} has other content. Name a new folder, an empty one, or one that this script wrote.`);
}

rmSync(engine, { recursive: true, force: true });
cpSync(PAGE, folder, { recursive: true });
for (const part of ["lib", "dist"]) cpSync(join(PACKAGE, part), join(engine, part), { recursive: true });

// Many hosts compress nothing. Under the name .gz, some would have the browser unpack it first.
const code = readFileSync(join(engine, "dist/noughts.wasm"));
const packed = gzipSync(code, { level: 9 });
writeFileSync(join(engine, "dist/noughts.wasm.packed"), packed);
rmSync(join(engine, "dist/noughts.wasm"));

// With the menu at hand, the page can draw a board before the module has come.
const menu = new Engine({ module: new WebAssembly.Module(code), game: "tic-tac-toe", stored: Object.keys(TABLES) });
/** @type {{name: string}[]} */
const offered = menu.ask("games?").offered;
const names = ["", "gomoku", ...Object.keys(TABLES), ...offered.map(({ name }) => name)];
const games = Object.fromEntries(names.map((name) => [name, menu.ask(`games?game=${name}`).chosen]));
const site = JSON.stringify({ offered, games, packedSize: packed.length });
writeFileSync(join(folder, "backend.js"), `import { backend } from "./noughts/lib/backend.js";\n\nexport const send = backend(${site});\n`);

const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`;
const html = readFileSync(join(PAGE, "index.html"), "utf8");
writeFileSync(join(folder, "index.html"), html.replace("<title>", `${policy}\n  <title>`));
console.log(`Wrote the explorer to ${folder}.`);
