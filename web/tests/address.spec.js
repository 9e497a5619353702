import { expect } from "@playwright/test";
import { test } from "./fixtures.js";
import { button, cell, choose, enter, level, lists, menu, openGame, radio, says, share, shows } from "./page.js";

const inForce = (page, labels) => expect(page.locator("label:has(:checked)")).toHaveText(labels);

test("Back and Forward go through boards and games", async ({ page }) => {
  await page.goto("./");
  await cell(page, 1, 1).click();
  await enter(page, "XO./.X./...");
  await shows(page, "XO./.X./...");
  await menu(page).selectOption("3x4k3");
  await shows(page, "..../..../....");
  for (const board of ["XO./.X./...", "X../.../...", ".../.../..."]) {
    await page.goBack();
    await shows(page, board);
    await expect(menu(page)).toHaveValue("3x3k3");
  }
  await expect(button(page, "Undo")).toBeDisabled();
  for (const board of ["X../.../...", "XO./.X./...", "..../..../...."]) {
    await page.goForward();
    await shows(page, board);
  }
  await expect(menu(page)).toHaveValue("3x4k3");
});

test("undo takes back a change of game, outlives a reload, and leaves the settings", async ({ page }) => {
  await page.goto("./?moves=r2c2");
  await menu(page).selectOption("4x4k3");
  await shows(page, "..../..../..../....");
  await page.reload();
  await choose(page, "Hide");
  await button(page, "Undo").click();
  await shows(page, ".../.X./...");
  await expect(menu(page)).toHaveValue("3x3k3");
  await expect(page.locator("#figures")).toContainText("5,478");
  await says(page, "The result is hidden");
});

test("the switches show what is in force, after a reload, Back and Forward", async ({ page }) => {
  const changed = ["Edit", "Plays O", "O", "Hide", "Share"];
  await page.goto("./");
  await cell(page, 1, 1).click();
  await says(page, "O to move");
  for (const label of ["Edit", "Plays X", "Hide", "Share"]) await choose(page, label);
  await choose(page, "O");
  const holds = async () => {
    await inForce(page, changed);
    await shows(page, "O../.../...");
    await says(page, "The result is hidden");
    await expect(page.locator("#axis")).toContainText("100%");
  };
  await page.reload();
  await holds();
  await page.goBack();
  await expect(radio(page, "X")).toBeChecked();
  await page.goBack();
  await shows(page, ".../.../...");
  await inForce(page, ["Edit", "Plays X", "X", "Hide", "Share"]);
  await page.goForward();
  await page.goForward();
  await holds();
  await page.goto("about:blank");
  await page.goBack();
  await holds();
  await cell(page, 1, 1).click();
  await shows(page, ".../.../...");
});

test("Undo and Back both take back a move, and leave the opponent, its level and Hide alone", async ({ page }) => {
  for (const takeBack of [() => button(page, "Undo").click(), () => page.goBack()]) {
    await page.goto("./");
    await cell(page, 1, 1).click();
    await cell(page, 2, 2).click();
    await level(page).selectOption("Easy");
    for (const label of ["Plays O", "Hide"]) await choose(page, label);
    await takeBack();
    await shows(page, "X../.../...");
    await inForce(page, ["Play", "Plays O", "X", "Hide", "Count"]);
    await expect(level(page)).toHaveValue("easy");
    await expect(page).toHaveURL(/easy=o&results=hide/);
  }
});

test("Undo while stepped back stays on that step, and no haste makes it leave the page", async ({ page }) => {
  await page.goto("./");
  for (const [row, col] of [[1, 1], [2, 2], [3, 3], [1, 2]]) await cell(page, row, col).click();
  await page.locator("#moves button").first().click();
  await button(page, "Undo").click();
  await lists(page, ["r1c1", "r2c2", "r3c3"]);
  await shows(page, "X../.../...");
  await button(page, "Undo").evaluate((undo) => Array.from({ length: 9 }, () => undo.click()));
  await shows(page, ".../.../...");
  await expect(button(page, "Undo")).toBeDisabled();
});

test("an address never ends in a full stop, and one that does still opens", async ({ page }) => {
  await page.goto("./?game=3x3k3&board=XO./.X./...");
  await says(page, "X wins in 4");
  await expect(page).toHaveURL("./?board=XO./.X./...&game=3x3k3");
  await shows(await share(page), "XO./.X./...");
});

test("a link keeps the moves in their order, and the step", async ({ page }) => {
  await page.goto("./");
  for (const [row, col] of [[3, 3], [2, 2], [1, 1], [1, 2]]) await cell(page, row, col).click();
  await shows(page, "XO./.O./..X");
  await button(page, "One move back").click();
  const other = await share(page);
  await lists(other, ["r3c3", "r2c2", "r1c1", "r1c2"]);
  await shows(other, "X../.O./..X");
  await expect(other.locator("#order-title")).toHaveText("Moves to here");
});

test("a witness is titled as one possible order for as long as it is listed", async ({ page }) => {
  const title = page.locator("#order-title");
  await page.goto("./?board=XO./.X./...");
  await expect(title).toHaveText("One possible order");
  await cell(page, 3, 3).click();
  await shows(page, "XO./.X./..O");
  await page.reload();
  await expect(title).toHaveText("One possible order");
  await button(page, "To the empty board").click();
  await cell(page, 3, 3).click();
  await expect(title).toHaveText("Moves to here");
});

test("a bad address is explained, and bad settings are the usual ones", async ({ page }) => {
  await page.goto("./?board=hello&perfect=z&step=-1");
  await expect(page.locator("#text-problem")).toContainText("is not a board");
  await expect(page.getByLabel("Paste a board")).toHaveValue("hello");
  await expect(radio(page, "Off")).toBeChecked();
  await page.goto("./?game=12x12k4-gravity&moves=r12c11+r12c1&step=99");
  await lists(page, ["col 11", "col 1"]);
  await says(page, "X to move");
});

test("values in the address may have capitals", async ({ page }) => {
  await page.goto("./?board=O../.../...&first=O&easy=X&results=Hide");
  await says(page, "X to move");
  await inForce(page, ["Play", "Plays X", "O", "Hide", "Count"]);
});

test("a bad name is explained in the page's words, and the moves wait for a good one", async ({ page }) => {
  await page.goto("./?game=conect-four&moves=4453");
  await expect(page.locator("#problem")).toHaveText(/^“conect-four” is not a game. Pick one from the menu/);
  await expect(page).toHaveURL("./?game=conect-four&moves=4453");
  await openGame(page, "4x4");
  await expect(page.locator("#problem")).toContainText("“4x4” is not a game");
  await expect(page.getByLabel("Another game")).toBeFocused();
  await menu(page).selectOption("6x7k4-gravity");
  await lists(page, ["col 4", "col 4", "col 5", "col 3"]);
});
