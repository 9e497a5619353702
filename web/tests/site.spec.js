// What only the static site has to get right.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./fixtures.js";
import { button, menu, says, shows } from "./page.js";

test("only the table of the game on show is fetched", async ({ page, server }) => {
  server.asked.length = 0;
  const tables = () => server.asked.filter((path) => path.endsWith(".table")).map((path) => basename(path));
  await page.goto("./?game=4x4k3");
  await says(page, "X wins in 5");
  expect(tables()).toEqual([]);
  await menu(page).selectOption("6x7k4-gravity");
  await says(page, "X wins in 41");
  expect(tables()).toEqual(["6x7k4-gravity.opening.table"]);
});

test("a missing or damaged table is named, and fetched again on request", async ({ page }) => {
  for (const [response, words] of [[{ status: 404 }, /table: .*404/], [{ body: "<!doctype html>" }, /table is not a noughts table/]]) {
    await page.route(/\.table$/, (route) => route.fulfill(response));
    await page.goto("./?game=connect-four&moves=4");
    await expect(page.locator("#problem")).toContainText(words);
    await page.unrouteAll();
    await button(page, "Try again").click();
    await says(page, "X wins in 40");
  }
});

test("the board of a link shows before the engine has come, and loading says how far it is", async ({ page, server }) => {
  const [engine, table] = [server.hold(/wasm/, 100_000), server.hold(/table$/, 1_000_000)];
  await page.goto("./?game=connect-four&moves=44");
  await expect(page.locator("#loading")).toHaveText(/Loading the engine: 0.10 of 0.\d+\sMB/);
  await shows(page, "......./......./......./......./...O.../...X...");
  engine();
  await expect(page.locator("#loading")).toHaveText("Loading the table of Connect Four: 1.0 of 4.7 MB");
  table();
  await says(page, "X wins in 39");
  await expect(page.locator("#loading")).toBeHidden();
});

for (const [what, file] of [["engine", /wasm/], ["table", /table$/]]) {
  test(`a stalled download of the ${what} is reported, and can be tried again`, async ({ page, server }) => {
    await page.clock.install();
    const release = server.hold(file, 200_000);
    await page.goto("./?game=connect-four&moves=4");
    await expect(page.locator("#loading")).toHaveText(new RegExp(`${what}.*: 0.20? of`));
    await page.clock.fastForward(11_000);
    await expect(page.locator("#problem")).toContainText("The download has stalled");
    await expect(page.locator("#loading")).toBeHidden();
    await button(page, "Try again").click();
    await expect(page.locator("#loading")).toContainText(`Loading the ${what}`);
    await expect(page.locator("#problem")).toBeHidden();
    release();
    await says(page, "X wins in 40");
  });
}

test("the site is not written over other files", () => {
  const theirs = test.info().outputPath("index.html");
  writeFileSync(theirs, "theirs");
  const script = join(import.meta.dirname, "../../js/scripts/site.js");
  const { status, stderr } = spawnSync(process.execPath, [script, test.info().outputDir], { encoding: "utf8" });
  expect([status, readFileSync(theirs, "utf8")]).toEqual([2, "theirs"]);
  expect(stderr).toContain("has other content");
});
