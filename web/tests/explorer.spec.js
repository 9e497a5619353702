import { expect } from "@playwright/test";
import { test } from "./fixtures.js";
import { button, cell, choose, enter, guides, level, lists, menu, named, openGame, says, shows } from "./page.js";

test("clicks play a game to its end, and undo takes it back", async ({ page }) => {
  await page.goto("./");
  await says(page, "Draw with perfect play");
  for (const [row, col] of [[1, 1], [2, 1], [1, 2], [2, 2], [1, 3]]) await cell(page, row, col).click();
  await says(page, "X has won");
  await expect(named(page, "in the line")).toHaveCount(3);
  await cell(page, 3, 3).click();
  await shows(page, "XXX/OO./...");
  await button(page, "Undo").click();
  await shows(page, "XX./OO./...");
  await button(page, "Clear").click();
  await shows(page, ".../.../...");
});

test("each free cell shows its result and distance", async ({ page }) => {
  await page.goto("./?board=XOX/XOO/.X.");
  await expect(cell(page, 3, 1)).toHaveAccessibleName(/Draw, a best move/);
  await expect(cell(page, 3, 3)).toHaveAccessibleName(/X wins in 2 moves$/);
  await expect(cell(page, 3, 3)).toHaveText(/X wins\s+in 2/, { useInnerText: true });
  await expect(button(page, "Undo")).toBeDisabled();
  await choose(page, "Hide");
  await expect(cell(page, 3, 3)).toBeEmpty();
});

test("editing makes any board, and the cells at fault are marked", async ({ page }) => {
  await page.goto("./?board=O.O/XXX/...");
  await says(page, "X has won");
  await choose(page, "Edit");
  await cell(page, 3, 2).click();
  await says(page, "Too many X");
  await cell(page, 3, 2).click();
  await says(page, "Play went on after the end");
  await expect(named(page, /^Row 2.*at fault/).locator("svg.no")).toHaveCount(3);
  await expect(named(page, "at fault")).toHaveCount(3);
  await page.reload();
  await shows(page, "O.O/XXX/.O.");
  await says(page, "Not reachable");
});

test("a witness can be stepped through, and left", async ({ page }) => {
  await page.goto("./?board=XOO/XOO/XXX");
  await expect(page.locator("#moves button")).toHaveCount(9);
  await button(page, "One move back").click();
  // Both lines run through this cell, so it came last.
  await shows(page, "XOO/XOO/.XX");
  await button(page, "To the empty board").click();
  await shows(page, ".../.../...");
  await button(page, "To the last move").click();
  await shows(page, "XOO/XOO/XXX");
  await page.locator("#moves button").nth(1).click();
  await named(page, "empty").first().click();
  await expect(page.locator("#moves button")).toHaveCount(3);
});

test("O may start", async ({ page }) => {
  await page.goto("./?board=O../.../...");
  await says(page, "Too many O");
  await choose(page, "O");
  await says(page, "X to move");
  await page.reload();
  await says(page, "X to move");
});

test("marks fall in a gravity game", async ({ page }) => {
  await page.goto("./");
  await openGame(page, "3x4k3-gravity");
  await shows(page, "..../..../....");
  await cell(page, 1, 2).click();
  await cell(page, 3, 2).click();
  await shows(page, "..../.O../.X..");
  await choose(page, "Edit");
  await cell(page, 1, 4).press("x");
  await says(page, "A mark floats");
  await expect(named(page, "at fault")).toHaveId("r1c4");
});

test("Connect Four opens as the menu spells it, and its moves are columns", async ({ page }) => {
  await page.goto("./");
  await openGame(page, "Connect Four");
  await says(page, "X wins in 41");
  for (const col of [4, 4, 3]) await cell(page, 1, col).click();
  await lists(page, ["col 4", "col 4", "col 3"]);
  await expect(page).toHaveURL("./?game=6x7k4-gravity&moves=443");
});

test("games without a table are checked, and solved where a search can", async ({ page }) => {
  await page.goto("./?game=7x7k4-gravity&moves=4343434");
  await says(page, "X has won");
  await says(page, "by the rules");
  await expect(page.locator("#stats-note")).toContainText("no table");
  await menu(page).selectOption("4x5k4-gravity");
  await says(page, "Draw with perfect play");
  await menu(page).selectOption("15x15k5");
  await cell(page, 8, 8).click();
  await says(page, "O to move");
  await says(page, "not solved");
});

test("the keyboard alone plays, edits, steps and undoes", async ({ page }) => {
  await page.goto("./");
  await says(page, "X to move");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await button(page, "Clear").focus();
  await press("Tab", "Enter", "ArrowDown", "ArrowRight", " ");
  await shows(page, "X../.O./...");
  await press("[");
  await shows(page, "X../.../...");
  await press("]", ...Array(7).fill("Shift+Tab"), "ArrowRight", ...Array(7).fill("Tab"));
  await press("End", "x", "Home", "ArrowUp", "Delete");
  await shows(page, ".../.OX/...");
  await press("u");
  await shows(page, "X../.OX/...");
  await press("Tab");
  await expect(page.locator("#grid :focus")).toHaveCount(0);
});

test("in Play, the keys that edit do nothing", async ({ page }) => {
  await page.goto("./?moves=r1c1+r2c2");
  for (const key of ["o", "Backspace", "Delete", "."]) await cell(page, 1, 1).press(key);
  await cell(page, 3, 3).press("x");
  await cell(page, 1, 3).press("Enter");
  await shows(page, "X.X/.O./...");
  await lists(page, ["r1c1", "r2c2", "r1c3"]);
});

test("changing the first move keeps the moves after the one on show", async ({ page }) => {
  await page.goto("./?moves=r1c1+r2c2+r3c3+r1c1&step=1");
  await choose(page, "O");
  await shows(page, "O../.../...");
  await lists(page, ["r1c1", "r2c2", "r3c3", "illegal"]);
  await page.goto("./?board=XO./.X./..O&step=1");
  await choose(page, "O");
  await shows(page, "XO./.X./..O");
});

test("arrowing through the menu opens only the game that it ends on", async ({ page }) => {
  await page.goto("./?moves=r2c2");
  await shows(page, ".../.X./...");
  const entries = await page.evaluate(() => history.length);
  for (const key of ["ArrowDown", "Escape", "ArrowDown", "ArrowDown"]) await menu(page).press(key);
  await says(page, "Draw with perfect play");
  await expect(menu(page)).toHaveValue("3x4k3");
  await shows(page, ".../.X./...");
  await menu(page).press("Enter");
  await shows(page, "..../..../....");
  expect(await page.evaluate(() => history.length)).toBe(entries + 1);
  await menu(page).press("ArrowUp");
  await menu(page).press("Tab");
  await expect(page).toHaveURL(/3x3k3-misere/);
});

test("no result or star is shown until the search is final", async ({ page, tap }) => {
  const long = tap.hold(/^solve\?game=[^&]*&board=[^&]*&first=x$/);
  // The short search finds who wins here, but not how soon.
  await page.goto("./?game=connect-four&board=......./......./.....O./.O...X./XO..XO./XX.OXO.");
  await long.arrived;
  await says(page, "Searching…");
  await expect(named(page, /wins|Draw|best/)).toHaveCount(0);

  // If the long search cannot tell either, every move keeps the value, and none is known to be best.
  const options = [[4, 1], [3, 2], [6, 3], [5, 4], [4, 5], [2, 6]].map((move) => ({ move, value: "o-wins", plies: null }));
  long.release({ answer: { value: "o-wins", plies: null, options, best: options.map(({ move }) => move), unsolved: [[6, 7]] } });
  await expect(named(page, "O wins")).toHaveCount(6);
  await expect(named(page, "too deep")).toHaveText("?");
  await expect(named(page, "a best move")).toHaveCount(0);
});

test("a board that is too deep is given up after a quick search, unless a long one is asked for", async ({ page, tap }) => {
  const long = tap.hold(/^solve(?!.*budget)/);
  await page.goto("./?game=7x7k4-gravity&moves=44");
  await says(page, "Too deep for a quick search");
  await expect(page.locator("#tally")).toHaveText("2 moves too deep to grade");
  await button(page, "Search longer").click();
  await says(page, "Searching…");
  await long.arrived;
  long.release({ problem: "the budget ran out", isBadRequest: true });
  await says(page, "Too deep for the search");
  await expect(button(page, "Search longer")).toBeHidden();
});

test("the shortcuts work while a menu has the focus", async ({ page }) => {
  await page.goto("./?board=X../.../...&medium=o");
  await guides(page, "the computer’s turn");
  await level(page).press("p");
  await expect(named(page, /: O/)).toHaveCount(1);
  await expect(level(page)).toHaveValue("medium");
  await menu(page).press("u");
  await shows(page, "X../.../...");
});

test("a late answer never replaces a newer one", async ({ page, tap }) => {
  await page.goto("./");
  await says(page, "Draw");
  const late = tap.hold(/readings.*XXX/);
  await enter(page, "XXX/.../...");
  await late.arrived;
  await enter(page, "XX./OO./...");
  await says(page, "X wins in 1 move");
  late.release({ answer: { chosen: { game: "3x3k3", move_format: null }, all: [], problem: "" } });
  await cell(page, 1, 3).click();
  await says(page, "X has won");
  await shows(page, "XXX/OO./...");
});

test("clicks that outrun the backend are all played", async ({ page, tap }) => {
  await page.goto("./");
  await says(page, "Draw");
  const { release } = tap.hold(/inspect/);
  for (const col of [1, 2, 3]) await cell(page, 1, col).click();
  release();
  await shows(page, "XOX/.../...");
});

test("clicks on a board that is not ready are not played later", async ({ page, tap }) => {
  const { release } = tap.hold(/inspect/);
  await page.goto("./?moves=r2c2");
  await shows(page, ".../.X./...");
  await cell(page, 1, 1).click({ force: true });
  release();
  await says(page, "Draw with perfect play");
  await shows(page, ".../.X./...");
});

test("after an outage, whatever failed can be tried again", async ({ page, tap }) => {
  const duringOutage = async (requests, action) => {
    const mend = tap.fail(requests);
    await action();
    await expect(page.locator("#problem")).toContainText("does not answer");
    await expect(page.locator("#verdict")).not.toContainText("Searching");
    mend();
    await button(page, "Try again").click();
    await expect(page.locator("#problem")).toBeHidden();
  };
  await duringOutage(/./, () => page.goto("./?moves=r1c1&perfect=x"));
  await says(page, "O to move");
  await duringOutage(/./, () => cell(page, 1, 2).click());
  await expect(named(page, /: X/)).toHaveCount(2);
  await duringOutage(/readings/, () => enter(page, "XX./OO./..."));
  await says(page, "X wins in 1 move");
  await duringOutage(/^move/, () => button(page, "Let it move").click());
  await says(page, "X has won");
  await choose(page, "Off");
  await duringOutage(/solve/, () => button(page, "Clear").click());
  await says(page, "Draw with perfect play");
  await duringOutage(/solve.*moves=/, () => cell(page, 1, 1).click());
  await expect(page.locator("#tally")).toHaveText("No blunders");
  await duringOutage(/stats/, () => menu(page).selectOption("3x4k3"));
  await expect(page.locator("#figures")).toContainText("X wins");
});

test("a search that never began is not said to be under way", async ({ page, tap }) => {
  tap.fail(/^move/);
  await page.goto("./?perfect=x");
  await guides(page, "the perfect player’s turn");
  await expect(page.locator("#problem")).toContainText("does not answer");
  await expect(page.locator("#verdict")).not.toContainText("Searching");
});

test("a server that has gone is named", async ({ page, backend }) => {
  test.skip(backend === "site");
  await page.route(/internal/, (route) => route.abort());
  await page.goto("./");
  await expect(page.locator("#problem")).toContainText("`noughts serve` still running");
});

test("a later failure does not make the retry forget a paste", async ({ page, tap }) => {
  // The short search fails first, so that the long one is asked for.
  const mend = tap.fail(/budget|readings/);
  const solve = tap.hold(/solve/);
  await page.goto("./");
  await solve.arrived;
  await enter(page, "XX./OO./...");
  await expect(page.locator("#problem")).toContainText("does not answer");
  solve.release({ problem: "too many requests wait", isBadRequest: false });
  await expect(page.locator("#problem")).toContainText("Too many requests");
  mend();
  await button(page, "Try again").click();
  await says(page, "X wins in 1 move");
});
