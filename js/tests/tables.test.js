import assert from "node:assert/strict";
import { readFileSync, renameSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { host } from "./host.js";
import { command, direct, installed, project, threaded, write } from "./installed.js";

const PACKAGED = join(installed, "dist/6x7k4-gravity.opening.table");

for (const [entry, { load }] of Object.entries({ noughts: direct, "noughts/worker": threaded })) {
  test(`${entry}: a table may be a path, a URL or bytes, or be left out`, async (t) => {
    const path = join(project, "own.table");
    command("generate", "--json", "--game", "4x5k4-gravity", "--compress", "-o", path);
    const server = await host(project);
    t.after(server.close);
    const bytes = readFileSync(path);
    const padded = Uint8Array.from([0, ...bytes]);
    for (const table of [path, pathToFileURL(path), `${server.url}own.table`, bytes, padded.subarray(1), padded.buffer.slice(1)]) {
      // Tromp's count.
      assert.equal((await (await load("4x5k4-gravity", { table })).stats()).positions, 3_945_711);
    }
    assert.equal((await (await load("connect-four", { table: false })).check({ moves: "44" })).source, "rules");
  });

  test(`${entry}: a damaged, missing or foreign table is refused when it is loaded`, async (t) => {
    const sound = readFileSync(PACKAGED);
    const flipped = Buffer.from(sound);
    flipped[sound.length - 1000] ^= 1;
    const server = await host(project);
    t.after(server.close);
    for (const [table, message] of [
      [write("flipped.table", flipped), /flipped\.table is damaged: page \d+/],
      [sound.subarray(0, 100_000), /damaged: the file has 100000 bytes/],
      [new Uint8Array(), /not a noughts table/],
      [write("page.html", "<!doctype html>"), /page\.html is not a noughts table/],
      [join(installed, "dist/3x3k3.table"), /is for 3x3k3.*not for 6x7k4-gravity/],
      [`${server.url}none.table`, /cannot read http.*none\.table: .*404/],
    ]) {
      await assert.rejects(load("connect-four", { table }), { code: "table", message });
    }

    renameSync(PACKAGED, `${PACKAGED}.away`);
    await assert.rejects(load("connect-four"), { code: "table", message: /cannot read .*6x7k4-gravity\.opening\.table/ });
    assert.equal((await (await load("tic-tac-toe")).stats()).positions, 5478);
    renameSync(`${PACKAGED}.away`, PACKAGED);
    assert.equal((await (await load("connect-four")).stats()).plies, 41);
  });

  test(`${entry}: the module may be given too`, async () => {
    const wasm = readFileSync(join(installed, "dist/noughts.wasm"));
    assert.equal((await load("gomoku", { wasm })).rows, 15);
    await assert.rejects(load("gomoku", { wasm: PACKAGED }), { code: "engine", message: /cannot compile .*table/ });
    // A module that imports the function f.f, which nobody gives it.
    const needy = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 2, 7, 1, 1, 102, 1, 102, 0, 0);
    await assert.rejects(load("gomoku", { wasm: needy }), { name: "NoughtsError", code: "engine", message: /cannot start/ });
  });

  test(`${entry}: progress counts the bytes of the module and the table`, async (t) => {
    const server = await host(installed);
    t.after(server.close);
    const [wasm, table] = ["noughts.wasm", basename(PACKAGED)].map((name) => `${server.url}dist/${name}`);
    const size = statSync(PACKAGED).size + statSync(join(installed, "dist/noughts.wasm")).size;
    const seen = [];
    await load("connect-four", { wasm, table, onProgress: (progress) => seen.push(progress) });
    assert(seen.length > 2 && seen.every(({ loaded, total }, place) => loaded <= total && loaded > (seen[place - 1]?.loaded ?? 0)));
    assert.deepEqual(seen.at(-1), { loaded: size, total: size });
  });
}
