import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, command, direct } from "./installed.js";

const { load, NoughtsError } = direct;
const connectFour = await load("connect-four");
const ticTacToe = await load();

test("answers are the JSON of the command", async () => {
  for (const [name, call, position, options = {}] of [
    ["3x3k3", "check", "O.O/XXX/.O.", { explain: true }],
    ["3x3k3", "check", "XO./.X./...", { witness: true }],
    ["3x3k3", "check", "XO./.../...", { first: "either" }],
    ["3x3k3", "check", "ab?/?a?/???", { symbols: "a,b,?", to_move: "o" }],
    ["3x3k3", "solve", "XXX/OOO/..."],
    ["3x3k3", "solve", { moves: "1 2 5 9" }, { move_format: "cell", line: true }],
    ["3x4k3-misere", "solve", "X.../.O../...."],
    ["4x4k4", "solve", "XO../.X../..O./...."],
    ["4x5k4-gravity", "solve", "...../...../..O../..X.."],
    ["5x5k4", "solve", "XO.../.XO../..OX./...X./O...."],
    ["7x9k5-gravity", "check", { moves: "556644" }, { witness: true }],
    ["gomoku", "check", { moves: "h8 i9 h9" }],
    ["connect-four", "check", { moves: "2222222" }],
    ["connect-four", "solve", { moves: "4453" }],
    ["connect-four", "solve", { moves: "274552224131661" }, { line: true }],
    ["connect-four", "solve", { moves: "274552224131661" }, { brief: true }],
    ["connect-four", "solve", "......./......./.....O./.O...X./XO..XO./XX.OXO.", { budget: 200000 }],
  ]) {
    const flags = Object.entries(options).map(([flag, value]) => `--${flag.replace("_", "-")}${value === true ? "" : `=${value}`}`);
    const expected = command(call, "--json", `--game=${name}`, position.moves ? `--moves=${position.moves}` : position, ...flags);
    assert.deepEqual((await load(name))[call](position, options), expected, `${name} ${JSON.stringify(position)}`);
  }
});

test("every table of data/ comes with the package, and has the command's figures", async () => {
  const names = readdirSync(join(ROOT, "data")).map((file) => file.split(".")[0]);
  assert(names.includes("6x7k4-gravity"));
  for (const name of [...names, "3x4k3-gravity"]) {
    assert.deepEqual((await load(name)).stats(), command("stats", "--json", "--game", name));
  }
  const published = JSON.parse(readFileSync(join(ROOT, "tests/data/connect-four.json"), "utf8"));
  assert.deepEqual(connectFour.stats().values_by_ply[8], published.values_by_ply[8]);
});

test("a position is text, a nested or flat array, or moves", () => {
  const { name, rows, cols, k, gravity, misere } = connectFour;
  assert.deepEqual([name, rows, cols, k, gravity, misere], ["6x7k4-gravity", 6, 7, 4, true, false]);
  for (const position of [
    "xo..x....",
    ["XO ", " X ", "   "],
    [[1, -1, 0], [0, 1, 0], [0, 0, 0]],
    [["X", "O", ""], ["", "X", ""], ["", "", ""]],
    ["X", "O", null, null, "X", null, undefined, null, null],
    Int8Array.of(1, -1, 0, 0, 1, 0, 0, 0, 0),
    [Float32Array.of(1, -1, 0), Float32Array.of(0, 1, 0), new Float32Array(3)],
    { moves: "r1c1 r1c2 r2c2" },
    { moves: [0, 1, 4] },
    { moves: Uint8Array.of(0, 1, 4) },
    { moves: [[1, 1], [1, 2], [2, 2]] },
  ]) {
    assert.equal(ticTacToe.check(position).board, "XO./.X./...", JSON.stringify(position));
  }
  const colours = [["red", "yellow", null], [null, "red", null], [null, null, null]];
  assert.equal(ticTacToe.check(colours, { symbols: "red,yellow," }).board, "XO./.X./...");
  assert.deepEqual(connectFour.solve({ moves: [3, 3, 4, 2] }), connectFour.solve({ moves: "4453" }));
  // One action, not two columns.
  assert.equal(connectFour.check({ moves: [33] }).reason, "off-board");
});

test("answers speak of actions", () => {
  assert.match(connectFour.check({ moves: [7] }).message, /action 7 is off the board: actions go from 0 to 6/);
  const { reason, illegal_move } = connectFour.check({ moves: Array(8).fill(0) });
  assert.deepEqual([reason, illegal_move], ["full-column", 7]);
  assert.deepEqual(connectFour.check({ moves: ["4", "4"] }, { move_format: "column" }), connectFour.check({ moves: [3, 3] }));
  const { best_actions, options } = connectFour.solve({ moves: [0, 6, 0, 6, 0, 6] });
  assert.deepEqual([best_actions, options.find(({ plies }) => plies === 1).action], [[0], 0]);
  assert.deepEqual(connectFour.check({ moves: [0, 6, 0, 6, 0, 6, 0] }).winning_cells, [[3, 1], [4, 1], [5, 1], [6, 1]]);
});

test("every level plays, repeats with a seed, and varies without one", async () => {
  const actions = (options) => new Set(Array.from({ length: 60 }, () => connectFour.move({ moves: [] }, options).action));
  assert.equal(actions({ level: "random", seed: 7 }).size, 1);
  assert(actions({ level: "random" }).size > 1);
  // Allis, 1988: only the middle column wins.
  assert.deepEqual(connectFour.move({ moves: [] }), { move: [6, 4], action: 3, is_guess: false });
  for (const level of ["easy", "medium", "hard", "perfect"]) {
    assert.equal(connectFour.move({ moves: "141414" }, { level }).action, 0, `${level} takes a win`);
    if (level !== "easy") assert.equal(connectFour.move({ moves: "14141" }, { level }).action, 0, `${level} blocks`);
  }
  const block = (await load("gomoku")).move({ moves: "r1c1 r9c1 r1c2 r9c5 r1c3 r9c9 r1c4" }, { seed: 2n ** 63n });
  assert.deepEqual(block, { move: [1, 5], action: 4, is_guess: true });
});

test("a puzzle is the command's for the same seed, and has one winning move", async () => {
  for (const [name, distance, flag] of [["connect-four", 5, "5"], ["4x4k3", [3, 5], "3-5"], ["3x3k3-misere", 4, "4"]]) {
    const game = await load(name);
    const { board, to_move, move, action, plies, line } = game.puzzle({ distance, seed: 1 });
    const row = command("export", "--json", "--game", name, "--set=puzzles", `--distance=${flag}`, "--sample=1", "--seed=1");
    assert.deepEqual([board, plies, line], [row.board, row.plies, row.line]);
    const wins = game.solve(board).options.filter(({ value }) => value === `${to_move}-wins`);
    assert.deepEqual(wins, [{ move, action, value: `${to_move}-wins`, plies }]);
  }
  assert(new Set(Array.from({ length: 5 }, () => connectFour.puzzle().board)).size > 1);
});

test("bad input is a clear error, after which the game still works", async () => {
  const loop = [];
  loop.push(loop);
  for (const [attempt, words] of [
    [() => connectFour.check(), /a position is/],
    [() => connectFour.check(null), /a position is/],
    [() => connectFour.check(4453), /a position is/],
    [() => connectFour.check({ board: "" }), /has no board/],
    [() => connectFour.check("4453"), /try \{ moves \}/],
    [() => connectFour.check("\0\ud800"), /binary data/],
    [() => connectFour.check("X".repeat(3_000_000)), /./],
    [() => ticTacToe.check("..../..../..../...."), /try load\("4x4k4"\)/],
    [() => ticTacToe.check("RY./.R./..."), /try \{ symbols: "R,Y,\." \}/],
    [() => ticTacToe.check(Array(9).fill(NaN)), /holds NaN/],
    [() => ticTacToe.check(loop), /circular/],
    [() => connectFour.check({ moves: [3.5] }), /`3.5` is not an action/],
    [() => connectFour.check({ moves: ["3", "3"] }), /from 0 or from 1/],
    [() => connectFour.check({ moves: [3, "3"] }), /from 0 or from 1/],
    [() => connectFour.check({ moves: "" }, "brief"), /options of check are an object/],
    [() => connectFour.solve({ moves: "" }, { breif: true }), /unknown field `breif`/],
    [() => connectFour.solve({ moves: "" }, { budget: -1 }), /budget: expected a whole number/],
    [() => connectFour.solve({ moves: "767657551662" }, { budget: 100 }), /a larger budget/],
    [() => connectFour.move({ moves: "" }, { level: "expert" }), /level: .*`medium`/],
    [() => connectFour.move({ moves: "1414141" }), /the game is over/],
    [() => connectFour.puzzle({ distance: 4 }), /an odd number of moves/],
    [() => connectFour.puzzle({ distance: [7, 5] }), /distance: write a number/],
    [() => ticTacToe.puzzle({ distance: 9 }), /too few puzzles/],
    [() => load("chess"), /`chess` is not a game/],
    [() => load(7), /named by a string/],
    [() => load("3x3k3", { tables: "." }), /not tables/],
    [() => load("3x3k3", { table: null }), /table is a URL, a path or bytes/],
    [async () => (await load("gomoku")).solve({ moves: [] }), /at most 64 cells/],
    [async () => (await load("5x5k4")).stats(), /noughts generate --game 5x5k4/],
  ]) {
    await assert.rejects(async () => attempt(), (error) => {
      assert(error instanceof NoughtsError && error.code === "refused", `${attempt}: ${error}`);
      assert.match(error.message, words);
      return true;
    });
    assert.equal(connectFour.solve({ moves: [] }, { brief: true }).plies, 41);
  }
});
