import { expect } from "@playwright/test";
import { test } from "./fixtures.js";
import { button, cell, enter, lists, menu, named, openGame, pressPaste, radio, says, shows } from "./page.js";

test("any notation can be pasted", async ({ page }) => {
  await page.goto("./");
  for (const text of ['["XO "," X ","   "]', "[[1,-1,0],[0,1,0],[0,0,0]]", "X|O| \n-+-+-\n |X| \n-+-+-\n | | ", "r1c1 r1c2 r2c2"]) {
    await enter(page, text);
    await shows(page, "XO./.X./...");
    await button(page, "Clear").click();
  }
  await pressPaste(page, "xo..x...o");
  await shows(page, "XO./.X./..O");

  await enter(page, '[["XO","",""],["","",""],["","",""]]');
  await says(page, "Two marks in one cell");
  await page.reload();
  await expect(cell(page, 1, 1)).toHaveAccessibleName(/at fault/);
});

test("moves may be the numbers of cells, or count from 0", async ({ page }) => {
  const readAs = page.locator("#read-as");
  await page.goto("./");
  await enter(page, "5 1 9");
  await shows(page, "O../.X./..X");
  await expect(readAs).toHaveText("Read as cell numbers from 1.");
  await enter(page, "0 0, 1 1");
  await shows(page, "X../.O./...");
  await expect(readAs).toContainText("Read as rows and columns from 0.");

  await enter(page, "5 1 3");
  await expect(page.locator("#offers button")).toHaveText(["Cell numbers from 1", "Cell numbers from 0"]);
  await shows(page, "X../.O./...");
  await button(page, "Cell numbers from 0").click();
  await shows(page, ".O./X.X/...");
  await button(page, "Cell numbers from 1").click();
  await shows(page, "O.X/.X./...");
  await page.reload();
  await lists(page, ["r2c2", "r1c1", "r1c3"]);
});

test("a board of another size offers its games", async ({ page }) => {
  await page.goto("./");
  await enter(page, "......./......./......./......./...O.../...X...");
  await expect(page.locator("#text-problem")).toContainText("6 rows and 7 columns");
  await page.getByRole("button", { name: "Connect Four" }).click();
  await says(page, "X wins in 39");
  await expect(menu(page)).toHaveValue("6x7k4-gravity");
  await page.goto("./?board=XO.../...../.....");
  await button(page, "3x5k3").click();
  await shows(page, "XO.../...../.....");
});

const FOUR_MOVES = ["col 4", "col 4", "col 5", "col 3"];

test("a second paste replaces the first", async ({ page }) => {
  await page.goto("./?game=connect-four");
  await page.getByLabel("Paste a board").focus();
  for (const text of ["4453", "4453", "12"]) {
    await pressPaste(page, text);
    await expect(page.getByLabel("Paste a board")).toHaveValue(text);
    await lists(page, [...text].map((col) => `col ${col}`));
  }
});

test("a paste that comes before the address's game has opened is read in that game", async ({ page, tap }) => {
  const { arrived, release } = tap.hold(/^games/);
  await page.goto("./?game=connect-four");
  await arrived;
  await pressPaste(page, "4453");
  release();
  await lists(page, ["col 4", "col 4", "col 5", "col 3"]);
});

test("Ctrl-V works right after choosing a game, even before it has opened", async ({ page, tap }) => {
  const byMenu = () => menu(page).focus().then(() => menu(page).selectOption("6x7k4-gravity"));
  const byName = () => page.getByLabel("Another game").pressSequentially("connect four\n");
  for (const chooseGame of [byMenu, byName]) {
    await page.goto("./");
    await says(page, "X to move");
    const { release } = tap.hold(/^games/);
    await chooseGame();
    await pressPaste(page, "4453");
    release();
    await lists(page, FOUR_MOVES);
  }
});

test("a record of Connect Four is offered as that in any game", async ({ page }) => {
  await page.goto("./");
  await enter(page, "4453");
  await page.getByRole("button", { name: "Connect Four" }).click();
  await lists(page, FOUR_MOVES);
  await openGame(page, "4x4k4-gravity");
  await enter(page, "4453");
  await says(page, "column 5 is off the board");
  await page.getByRole("button", { name: "Connect Four" }).click();
  await lists(page, FOUR_MOVES);
});

test("other symbols, another order and a wrapped record are offered", async ({ page }) => {
  await page.goto("./?game=connect-four");
  await enter(page, "44 5\n3");
  await button(page, "Columns from 1, a digit for each move").click();
  await lists(page, FOUR_MOVES);
  await enter(page, `${"......./".repeat(5)}.RRY...`);
  await button(page, "With R as X and Y as O").click();
  await shows(page, `${"......./".repeat(5)}.XXO...`);
  await enter(page, `XO.....${"/.......".repeat(5)}`);
  await button(page, "Rows from the bottom").click();
  await shows(page, `${"......./".repeat(5)}XO.....`);
});

test("a link to any explorer is followed, and can be undone", async ({ page }) => {
  await page.goto("./?moves=r2c2");
  await enter(page, "https://games.example/noughts/?game=connect-four&moves=4453&step=3&hard=o#board");
  await lists(page, FOUR_MOVES);
  await says(page, "O to move");
  await expect(radio(page, "Plays O")).toBeChecked();
  await button(page, "Undo").click();
  await shows(page, ".../.X./...");
});

test("a link is found in a sentence", async ({ page }) => {
  await page.goto("./");
  await enter(page, "Was 2 any better? See (https://games.example/?game=connect-four&moves=4453).");
  await lists(page, FOUR_MOVES);
  await enter(page, "Try https://games.example/?game=3x3k3&board=XO./.X./..., it is fun");
  await shows(page, "XO./.X./...");
});

test("the verdict of the old board does not stand beside an unreadable paste", async ({ page }) => {
  await page.goto("./?moves=r2c2");
  await enter(page, "hello");
  await says(page, "The paste was not read");
  await expect(page.getByRole("status")).not.toContainText(/Reachable|to move/);
  await button(page, "One move back").click();
  await says(page, "X to move");
});

test("an illegal move is marked, listed, and can be stepped back from", async ({ page }) => {
  await page.goto("./");
  await enter(page, "1 1, 2 2, 1 1");
  await says(page, "Move 3 is illegal");
  await expect(named(page, "at fault")).toHaveId("r1c1");
  await page.reload();
  await lists(page, ["r1c1", "r2c2", "illegal"]);
  await button(page, "One move back").click();
  await cell(page, 3, 3).click();
  await lists(page, ["r1c1", "r2c2", "r3c3"]);

  await page.goto("./?game=connect-four&moves=2222222");
  await says(page, "column 2 is full");
  await expect(page.locator("#verdict h2")).toHaveText("A move into a full column");
  await expect(named(page, /column 2:.*at fault/)).toHaveCount(6);
});

test("pasted text and the address stay text", async ({ page }) => {
  const markup = "<img src=q id=made>";
  await page.goto(`./?game=${encodeURIComponent(markup)}`);
  await expect(page.locator("#problem")).toContainText(markup);
  await enter(page, "<i>");
  await expect(page.locator("#text-problem")).toContainText("<");
  await expect(page.locator("#made, #text-problem *")).toHaveCount(0);
  await shows(page, ".../.../...");
});

test("on a phone the answer to a paste comes into view", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await page.goto("./");
  await enter(page, "O.O/XXX/.O.");
  await says(page, "Play went on");
  await expect(page.getByRole("status")).toBeInViewport({ ratio: 1 });
  await expect(page.locator("#grid")).toBeInViewport({ ratio: 1 });
  await enter(page, "5 1 3");
  await expect(button(page, "Cell numbers from 0")).toBeInViewport({ ratio: 1 });
  await enter(page, "https://games.example/?game=connect-four&moves=4453");
  await says(page, "O wins");
  await expect(page.locator("#grid")).toBeInViewport({ ratio: 1 });
});
