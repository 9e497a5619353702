// Builds dist/: the WebAssembly module, the worker's script, the tables of data/, and modules that name them.
// The README is the package's page of the manual.

import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const PACKAGE = join(import.meta.dirname, "..");
const DATA = join(PACKAGE, "../data");
const DIST = join(PACKAGE, "dist");
/** @type {Record<string, string>} */
const NICKNAMES = { "3x3k3": "tic-tac-toe", "6x7k4-gravity": "connect-four" };

/** Gives the path of the module. */
function compile() {
  const flags = ["--locked", "--profile", "wasm", "--target", TARGET, "--message-format", "json-render-diagnostics"];
  const simd = `target.${TARGET}.rustflags=["-Ctarget-feature=+simd128"]`;
  const cargo = spawnSync("cargo", ["build", ...flags, "--config", simd], {
    cwd: PACKAGE,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (cargo.status !== 0) {
    console.error(`${cargo.error?.message ?? "cargo failed"}. The package needs Rust, with the target ${TARGET}.`);
    process.exit(1);
  }
  const files = cargo.stdout.trim().split("\n").flatMap((line) => JSON.parse(line).filenames ?? []);
  return files.find((file) => file.endsWith(".wasm"));
}

/**
 * The source of a `PackagedFile`. Bundlers copy the files whose address is written out in this form. Some leave
 * `import.meta.url` empty, so nothing reads it before it is needed.
 * @param {string} name That of a file in dist/.
 * @param {string} folder The way to it from the module that has this source.
 */
const packagedFile = (name, folder = ".") =>
  `{ name: "${name}", size: ${statSync(join(DIST, name)).size}, url: () => new URL("${folder}/${name}", import.meta.url) }`;

/**
 * @param {string} name
 * @param {string} source
 */
const writeModule = (name, source) => writeFileSync(join(DIST, name), `// Written by scripts/build.js.\n\n${source}\n`);

const read = (/** @type {string} */ path) => readFileSync(join(PACKAGE, path), "utf8");

const code = compile();
rmSync(DIST, { recursive: true, force: true });
mkdirSync(join(DIST, "tables"), { recursive: true });
copyFileSync(code, join(DIST, "noughts.wasm"));
writeModule("code.js", `export default ${packagedFile("noughts.wasm")};`);

const thread = ["error", "node", "engine", "thread"].map((name) => read(`lib/${name}.js`)).join("\n");
writeModule("thread.js", thread.replace(/^import .*\n|^\/\*\* @import .*\n|^export /gm, ""));
writeModule("script.js", `export default ${packagedFile("thread.js")};`);

const entries = [];
for (const table of readdirSync(DATA).filter((file) => file.endsWith(".table"))) {
  copyFileSync(join(DATA, table), join(DIST, table));
  const [game] = table.split(".");
  for (const name of [game, NICKNAMES[game]].filter(Boolean)) {
    writeModule(`tables/${name}.js`, `export default ${packagedFile(table, "..")};`);
    entries.push(`  "${name}": ${packagedFile(table)},\n`);
  }
}
writeModule("tables.js", `/** @type {import("../lib/setup.js").Tables} */\nexport const TABLES = {\n${entries.join("")}};`);

// The tarball has no other page of the manual to link to.
const manual = read("../docs/javascript.md");
writeFileSync(join(PACKAGE, "README.md"), manual.replace("# JavaScript", "# noughts").replace(/\[([^[\]]+)\]\([\w-]+\.md[^)]*\)/g, "$1"));
