// A lookup in the table of a custom game, beside a check in that of a built-in one.
// Usage: node benches/lookup.js

import assert from "node:assert/strict";
import { load, openTable } from "../lib/index.js";

const CALLS = 200_000;
const game = await load("tic-tac-toe");
const table = await openTable(new URL("../../tests/data/formats/v4-chain.table", import.meta.url));

/**
 * @template Input
 * @param {string} name
 * @param {(place: number) => Input} draw
 * @param {(input: Input) => unknown} isValid
 */
function time(name, draw, isValid) {
  const inputs = Array.from({ length: CALLS }, (_, place) => draw(place));
  assert(inputs.filter(isValid).length > 0);
  const start = performance.now();
  inputs.forEach(isValid);
  console.log(name.padEnd(9), `${((1000 * (performance.now() - start)) / CALLS).toFixed(2)} µs`);
}

const boardOf = (/** @type {number} */ place) => (place % 3 ** 9).toString(3).padStart(9, "0").replace(/./g, (digit) => ".XO"[+digit]);
time("built-in", boardOf, (board) => game.check(board).valid);
time("custom", (place) => BigInt((place * 7919) % 70_001), table.lookup);
