import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT, installed, project, run, write } from "./installed.js";
import { examples } from "./manual.js";

test("the code is at most 650 KB gzipped, and brings no other package", (t) => {
  const code = readdirSync(installed, { recursive: true }).filter((file) => /\.(js|wasm)$/.test(file));
  const bytes = code.reduce((sum, file) => sum + gzipSync(readFileSync(join(installed, file))).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert(code.includes("dist/noughts.wasm") && bytes <= 650_000, `${bytes} bytes`);
  assert.deepEqual(readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith(".")), ["noughts"]);
});

test("the tarball has a README, with no link that leads out of it", () => {
  const readme = readFileSync(join(installed, "README.md"), "utf8");
  assert.match(readme, /^## Bundlers$/m);
  assert.doesNotMatch(readme, /\.md[#)]/);
});

test("the manual's programs print what their comments say", () => {
  const programs = examples("js");
  assert(programs.length > 0);
  cpSync(join(ROOT, "examples/three-marks/three-marks.table"), join(project, "three-marks.table"));
  for (const program of programs) {
    const expected = [...program.matchAll(/console\.log\(.*\); +\/\/ (.*)/g)].map(([, line]) => `${line}\n`);
    assert.equal(run(process.execPath, write("example.js", program)), expected.join(""));
  }
});

test("the types accept what the manual does, and refuse mistakes", () => {
  const program = `
    import { load, NoughtsError, type Cell, type Level } from "noughts";
    import { load as loadInWorker, openTable } from "noughts/worker";
    import table from "noughts/tables/connect-four";
    const [game, threaded] = [await load("connect-four"), await loadInWorker("connect-four", { table: false })];
    const level: Level = "medium";
    const better: Cell[] = game.solve({ moves: [3, 3] }).mistakes[0].better;
    const { action } = await threaded.move({ moves: "44" }, { level, signal: AbortSignal.timeout(1) });
    const solution = game.solve([[1, -1], [0, 0]]);
    console.log(better, action + game.cols, solution.valid ? solution.best : solution.message, NoughtsError.name);
    await (await import("noughts/slim/worker")).load("connect-four", { table, worker: "t.js", onProgress: ({ total }) => total + 1 });
    const own = await openTable("own.table", { canonical: (state) => state & 1n });
    console.log(own.lookup(1n)?.score, own.stats().unfinished.wins);
    // @ts-expect-error
    own.lookup("1").value;
    // @ts-expect-error
    game.move("", { level: "expert" });
    // @ts-expect-error
    game.solve("").mistakes;
    const brief = game.solve(new Int8Array(42), { brief: true });
    // @ts-expect-error
    brief.valid && brief.options;
    // @ts-expect-error
    threaded.check("").valid;`;
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  assert.equal(run(join(ROOT, "js/node_modules/.bin/tsc"), ...flags, write("program.ts", program)), "");
});
