import { expect } from "@playwright/test";
import { test } from "./fixtures.js";
import { button, cell, choose, guides, says } from "./page.js";

const move = (page, number) => page.getByRole("button", { name: `Move ${number}:` });
const tally = (page, words) => expect(page.locator("#tally")).toHaveText(words);

test("moves are numbered, and mistakes are marked with what was better", async ({ page }) => {
  // Only the centre answers a corner. At the end X could complete the left column, and forks instead.
  await page.goto("./?moves=r1c1+r1c2+r2c1+r1c3+r2c2");
  await tally(page, "Blunders: X 0, O 1");
  await expect(page.locator("#moves .ordinal")).toHaveText(["1", "2", "3", "4", "5"]);
  await expect(move(page, 1)).toHaveText(/r1c1$/);
  await expect(move(page, 2)).toHaveText(/r1c2\?\?better r2c2$/);
  await expect(move(page, 5)).toHaveText(/r2c2\?better r3c1$/);
  await expect(page.locator("#remark")).toHaveText("Move 5 misses a win in one. Better was r3c1.");
  await move(page, 2).click();
  await expect(page.locator("#remark")).toHaveText("Move 2 turns a draw into a loss. Better was r2c2.");
  await expect(move(page, 5)).toHaveAccessibleName(/misses a win in one/);

  await cell(page, 2, 2).click();
  await tally(page, "Blunders: X 0, O 1");
  await expect(page.locator("#moves .sign")).toHaveText(["??"]);
});

test("in Connect Four a first move at the edge throws the win away", async ({ page }) => {
  await page.goto("./?game=connect-four&moves=1");
  // Allis, 1988.
  await expect(move(page, 1)).toHaveAccessibleName("Move 1: X, column 1, turns a win into a loss. Better was column 4");
});

test("on a phone the better moves are shown in full", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await page.goto("./?moves=r2c2+r1c2");
  const better = page.locator(".better");
  await expect(better).toHaveText("better r1c1, r1c3, r3c1, r3c3");
  expect(await better.evaluate((node) => node.scrollWidth <= node.clientWidth)).toBe(true);
});

test("hidden results hide the review, and supposed moves get none", async ({ page }) => {
  await page.goto("./?moves=r1c1+r1c2+r2c1+r1c3+r3c1&results=hide");
  await guides(page, "Show the results for a review");
  await tally(page, "");
  await choose(page, "Show");
  await tally(page, "Blunders: X 0, O 1");
  await choose(page, "Hide");
  await expect(page.locator("#moves .sign")).toHaveCount(0);

  await page.goto("./?board=XO./.../...");
  await says(page, "X wins");
  await cell(page, 2, 2).click();
  await tally(page, "No blunders");
  await button(page, "Undo").click();
  await tally(page, "");
});
