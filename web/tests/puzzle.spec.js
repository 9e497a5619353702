import { expect } from "@playwright/test";
import { test } from "./fixtures.js";
import { button, cell, choose, enter, hasMoves, named, radio, says, share, shows } from "./page.js";

test("a new puzzle hides its answer, and its address brings it back", async ({ page }) => {
  await page.goto("./?game=connect-four&easy=off");
  await button(page, "Puzzle: win in 5").click();
  await says(page, /Puzzle: Find how . wins in 5 moves/);
  await expect(named(page, /wins|best/)).toHaveCount(0);

  const other = await share(page);
  await says(other, /Puzzle: Find how . wins in 5 moves/);
  const marks = (page) => page.getByRole("gridcell").evaluateAll((cells) => cells.map((cell) => cell.dataset.mark));
  expect(await marks(other)).toEqual(await marks(page));
  await choose(other, "Show");
  await expect(named(other, "a best move")).toHaveAccessibleName(/wins in 5 moves/);
  for (const words of [/Right so far. . wins in 3 more/, /wins in 1 more/, /Solved. . won in 5 moves/]) {
    await named(other, "a best move").first().click();
    await says(other, words);
  }
  await button(other, "Next puzzle").click();
  await says(other, /Find how . wins in 5 moves/);
});

test("a wrong move fails a puzzle, until it is undone", async ({ page }) => {
  // The corner between X's marks makes two threats.
  await page.goto("./?board=.../XOO/.X.&puzzle=3&perfect=o&results=hide");
  await says(page, "Find how X wins in 3 moves");
  await cell(page, 1, 2).click();
  await says(page, "X no longer wins in 3 moves");
  await button(page, "Undo").click();
  await cell(page, 3, 1).click();
  await hasMoves(page, 6);
  await page.reload();
  await says(page, "Right so far. X wins in 1 more");
  await button(page, "Clear").click();
  await expect(page).not.toHaveURL(/puzzle/);
  await page.goto("./?board=.../.../...&puzzle=3");
  await says(page, "X has no win in 3 moves here");
});

test("the puzzles on offer suit the game", async ({ page }) => {
  await page.goto("./?game=3x3k3-misere");
  await button(page, "Puzzle: win in 4").click();
  await says(page, "wins in 4 moves");
  await page.goto("./");
  await expect(page.locator("#puzzles button")).toHaveText(["Win in 3", "Win in 5"]);
  for (const game of ["2x2k2", "gomoku"]) {
    await page.goto(`./?game=${game}`);
    await says(page, "X to move");
    await expect(page.locator("#puzzle-setting")).toBeHidden();
  }
});

test("a win that a weak defence gave back solves nothing", async ({ page }) => {
  // X's third mark makes one threat where two were to be had, and O does not block it.
  await page.goto("./?moves=r2c1+r2c2+r3c2+r2c3+r3c3+r1c2+r3c1&supposed=4&puzzle=3&random=o&results=hide");
  await says(page, "X has won");
  await says(page, "Since move 5, X no longer wins in 3 moves");
  await expect(button(page, "Next puzzle")).toBeHidden();
});

test("after a try a puzzle can be restarted, and its own link copied", async ({ page, context, baseURL }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("./?board=.../XOO/.X.&puzzle=3&easy=o");
  await cell(page, 1, 2).click();
  await hasMoves(page, 6);
  await button(page, "Copy link").click();
  await expect(button(page, "Copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe(`${new URL(baseURL)}?game=3x3k3&board=.../XOO/.X.&puzzle=3&perfect=o&results=hide`);
  await button(page, "Restart").click();
  await says(page, "Find how X wins in 3 moves");
  await shows(page, ".../XOO/.X.");
});

test("Undo gives an earlier puzzle its side, and then brings back the game and the opponent from before", async ({ page }) => {
  await page.goto("./?moves=r1c1+r2c2&easy=o");
  await button(page, "Puzzle: win in 3").click();
  await says(page, "Find how");
  const first = page.url();
  await enter(page, `?board=${first.includes("perfect=o") ? "X.O/.../XO.&first=o&perfect=x" : ".../XOO/.X.&perfect=o"}&puzzle=3`);
  await expect(radio(page, "Show")).toBeChecked();
  await button(page, "Undo").click();
  await says(page, "Find how");
  await expect(page).toHaveURL(first);
  await button(page, "Undo").click();
  await expect(page).toHaveURL("./?game=3x3k3&moves=r1c1+r2c2&easy=o");
  await shows(page, "X../.O./...");
});
