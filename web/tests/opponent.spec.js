import { expect } from "@playwright/test";
import { test } from "./fixtures.js";
import { button, cell, choose, enter, guides, hasMoves, level, lists, named, radio, says, share, shows } from "./page.js";

test("the perfect player answers, punishes a blunder, and is undone with the move", async ({ page }) => {
  await page.goto("./");
  await choose(page, "Plays O");
  await cell(page, 1, 1).click();
  await shows(page, "X../.O./...");
  await cell(page, 1, 2).click();
  await shows(page, "XXO/.O./...");
  await cell(page, 3, 3).click();
  await shows(page, "XXO/.O./O.X");
  await says(page, "O has won");
  await button(page, "Undo").click();
  await shows(page, "XXO/.O./...");
  await page.goForward();
  await says(page, "O has won");
  await page.goBack();
  await shows(page, "XXO/.O./...");
});

test("after a step back, an edit or a paste it says that it waits, and no click plays its side", async ({ page }) => {
  const ways = [
    () => button(page, "One move back").click(),
    async () => {
      await choose(page, "Edit");
      await cell(page, 2, 2).press("Delete");
      await choose(page, "Play");
    },
    () => enter(page, "X../.../..."),
  ];
  await page.goto("./?moves=r1c1&perfect=o");
  for (const toItsTurn of ways) {
    await shows(page, "X../.O./...");
    await toItsTurn();
    await guides(page, "the perfect player’s turn");
    await cell(page, 3, 3).click();
    await shows(page, "X../.../...");
    await button(page, "Let it move").click();
  }
  await shows(page, "X../.O./...");
});

test("arrowing over a side plays no move, and a move that was asked for can be undone", async ({ page }) => {
  await page.goto("./");
  await says(page, "X to move");
  await radio(page, "Off").press("ArrowRight");
  await guides(page, "the perfect player’s turn");
  await page.keyboard.press("ArrowRight");
  await guides(page, "Click a cell");
  await shows(page, ".../.../...");
  for (const ask of [() => choose(page, "Plays X"), () => page.keyboard.press("p")]) {
    await ask();
    await hasMoves(page, 1);
    await button(page, "Undo").click();
    await guides(page, "the perfect player’s turn");
    await shows(page, ".../.../...");
  }
});

test("it wins Connect Four from the empty board in 41 moves, against a best defence", async ({ page }) => {
  await page.goto("./?game=connect-four&perfect=x");
  await lists(page, ["col 4"]);
  for (let moves = 1; moves < 41; moves += 2) {
    await says(page, `X wins in ${41 - moves} moves`);
    await named(page, "a best move").first().click();
    await hasMoves(page, moves + 2);
  }
  await says(page, "X has won");
});

test("it answers in Connect Four as O", async ({ page }) => {
  await page.goto("./?game=connect-four&perfect=o");
  await cell(page, 1, 1).click();
  await hasMoves(page, 2);
  // Allis, 1988: a first move at the edge loses.
  await says(page, "O wins in");
});

test("beyond table and search it is not called perfect, and says that it guesses", async ({ page }) => {
  await page.goto("./?game=gomoku&moves=r1c1+r9c1+r1c2+r9c5+r1c3+r9c9+r1c4&perfect=o&step=7");
  await guides(page, "It is the computer’s turn");
  await expect(page.locator("main")).not.toContainText(/perfect player/i);
  await expect(level(page).locator(":checked")).toHaveText("Strongest");
  await button(page, "Let it move").click();
  await guides(page, "r1c5 was the computer’s best guess");
  await expect(named(page, /: O/)).toHaveCount(4);
  await button(page, "One move back").click();
  await page.reload();
  await expect(page.getByRole("button", { name: "Move 8:" })).toHaveAccessibleName(/r1c5, a guess/);
  await button(page, "One move forward").click();
  await guides(page, "r1c5 was the computer’s best guess");
});

test("it does not guess on a board whose result the page has shown", async ({ page, tap }) => {
  await page.goto("./?game=5x5k4&moves=r3c3+r1c1+r2c2+r5c5+r4c2+r2c4&perfect=o");
  await says(page, "with perfect play");
  const { arrived } = tap.hold(/^move.*budget=50000000/);
  await cell(page, 1, 2).click();
  await arrived;
});

test("it never moves in Edit", async ({ page }) => {
  await page.goto("./?mode=edit&perfect=x");
  await says(page, "Draw with perfect play");
  for (const label of ["Plays O", "Plays X"]) await choose(page, label);
  await page.keyboard.press("p");
  await button(page, "Clear").click();
  await says(page, "Draw with perfect play");
  await choose(page, "Play");
  await guides(page, "the perfect player’s turn");
  await shows(page, ".../.../...");
});

test("the level decides the reply, and is part of the address", async ({ page }) => {
  await page.goto("./?game=connect-four&moves=1414&results=hide");
  await level(page).selectOption("Easy");
  await choose(page, "Plays O");
  await cell(page, 1, 1).click();
  await hasMoves(page, 6);
  await expect(cell(page, 3, 1)).toHaveAccessibleName(/empty/);

  await button(page, "Undo").click();
  await level(page).selectOption("Medium");
  await expect(page).toHaveURL(/medium=o/);
  await page.reload();
  await expect(level(page)).toHaveValue("medium");
  await cell(page, 1, 1).click();
  await expect(cell(page, 3, 1)).toHaveAccessibleName(/: O/);
});

test("while it waits, so does the link", async ({ page }) => {
  await page.goto("./?perfect=o");
  for (const text of ["X../.../...", "r1c1"]) {
    await enter(page, text);
    await expect(page).toHaveURL(text === "r1c1" ? /moves=r1c1/ : /board=X/);
    const other = await share(page);
    await guides(other, "the perfect player’s turn");
    await shows(other, "X../.../...");
  }
});

test("when the first move changes, each player keeps their own moves", async ({ page }) => {
  await page.goto("./?moves=r1c1+r2c2&perfect=o");
  await choose(page, "O");
  await shows(page, "O../.X./...");
  await expect(radio(page, "Plays X")).toBeChecked();
  await guides(page, "Click a cell");
  await button(page, "Undo").click();
  await expect(radio(page, "Plays O")).toBeChecked();
  // With no moves made, it lets the opponent start.
  await button(page, "Clear").click();
  await choose(page, "O");
  await expect(named(page, /: O/)).toHaveCount(1);
});

test("after Let it move the focus is on the board", async ({ page }) => {
  await page.goto("./?board=X../.../...&perfect=o");
  await button(page, "Let it move").press("Enter");
  await shows(page, "X../.O./...");
  await expect(page.locator("#grid :focus")).toHaveCount(1);
});
