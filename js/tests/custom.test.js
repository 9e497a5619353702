import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { host } from "./host.js";
import { ROOT, command, direct, threaded, write } from "./installed.js";

const { load, openTable } = direct;
const MARKS = join(ROOT, "examples/three-marks/three-marks.table");
const stored = (name) => join(ROOT, `tests/data/formats/${name}.table`);

test("a table opens from a path, a URL or bytes, and has the published results", async (t) => {
  const server = await host(join(MARKS, ".."));
  t.after(server.close);
  for (const source of [MARKS, `${server.url}three-marks.table`, readFileSync(MARKS)]) {
    const table = await threaded.openTable(source);
    assert.deepEqual(table.stats(), command("stats", "--json", "--table", MARKS));
    assert.deepEqual(table.lookup(0), { value: 1, score: 1, plies: 13 });
    const wins = [1, 2, 3, 4, 5, 6, 7, 8, 9].filter((cell) => table.lookup(`0x100${cell}000`).value === -1);
    assert.deepEqual(wins, [2, 4, 6, 8]);
    assert.deepEqual(table.lookup(0x1005000n), { value: 0, score: 0, plies: null });
    assert.equal(table.lookup(0x5000), null);
  }
});

test("a state is a BigInt, a safe integer or its digits, and nothing is rounded", async () => {
  const table = await openTable(stored("v4-chain"));
  for (let state = 0; state <= 70_000; state++) assert.equal(table.lookup(state).plies, 70_000 - state);
  for (const state of [17n, "17", "017", "0x11"]) assert.equal(table.lookup(state).plies, 69_983);
  for (const state of [70_001, 2n ** 32n, 2n ** 64n - 1n, "18446744073709551615"]) assert.equal(table.lookup(state), null);
  for (const state of [-1, 1.5, 2 ** 53, NaN, 2n ** 64n, -1n, "", "1e3", "X..", null, undefined, true, [1], Symbol()]) {
    assert.throws(() => table.lookup(state), { name: "NoughtsError", code: "refused", message: /a state is a whole number/ });
  }
});

test("only canonical can tell that a state is unreachable, if the table may keep representatives", async () => {
  const open = (canonical) => openTable(stored("v3-chain"), { canonical });
  const [without, folded] = [await open(), await open((state) => BigInt.asUintN(32, state))];
  const mirrored = 2n ** 63n + 69_999n;
  assert.equal(without.lookup(69_999).plies, 1);
  assert.throws(() => without.lookup(mirrored), { code: "refused", message: /cannot tell whether .* canonical/ });
  assert.deepEqual([folded.lookup(mirrored).plies, folded.lookup(70_001)], [1, null]);

  const [wrong, forgetful] = [await open((state) => state | (2n ** 63n)), await open(() => {})];
  assert.throws(() => wrong.lookup(1), { code: "refused", message: /not made with this canonical/ });
  assert.throws(() => forgetful.lookup(1), { code: "refused", message: /canonical must return .* not undefined/ });
  await assert.rejects(open(1), { code: "refused", message: /canonical is not a function/ });
});

test("a table of the other kind is refused with the call that takes it, and a damaged one as such", async () => {
  for (const entry of [load, threaded.load]) {
    await assert.rejects(entry("tic-tac-toe", { table: MARKS }), { code: "table", message: /custom game.*openTable/ });
  }
  const flipped = readFileSync(MARKS);
  flipped[flipped.length >> 1] ^= 1;
  for (const [source, message] of [
    [stored("v1-3x3k3"), /built-in game.*load\(game, \{ table \}\)/],
    [flipped, /damaged: page \d+/],
    [write("page.html", "<!doctype html>"), /page\.html.* is not a noughts table/],
    ["none.table", /cannot read none\.table/],
  ]) {
    await assert.rejects(openTable(source), { code: "table", message });
  }
  await assert.rejects(openTable(), { code: "refused", message: /a URL, a path or bytes/ });
  await assert.rejects(openTable(MARKS, { cannonical: BigInt }), { code: "refused", message: /but not cannonical/ });
});
