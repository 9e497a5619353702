// The main paths in Firefox. Playwright drives only its own build of that, so this uses Puppeteer.

import { execSync } from "node:child_process";
import { expect } from "@playwright/test";
import { launch } from "puppeteer-core";
import { test } from "./fixtures.js";

test("Firefox plays, undoes, reads a paste, reviews and sets a puzzle", async ({ server }) => {
  const executablePath = execSync("command -v firefox-esr", { encoding: "utf8" }).trim();
  const browser = await launch({ browser: "firefox", executablePath, defaultViewport: { width: 1280, height: 1000 } });
  try {
    const [page, faults] = [await browser.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.message));
    const says = (part, words) => expect.poll(() => page.$eval(part, (node) => node.textContent)).toMatch(words);

    await page.goto(`${server.url}?perfect=o`);
    await says("#verdict", /Draw with perfect play/);
    await page.click("#r1c1");
    await says("#moves", /r1c1.*r2c2/);
    await page.click("#undo");
    await says("#moves", /No moves yet/);
    await page.evaluate(() => history.forward());
    await says("#moves", /r1c1.*r2c2/);

    await page.select("#game", "6x7k4-gravity");
    await says("#verdict", /X wins in 41/);
    await page.type("#text", "4453");
    await page.keyboard.press("Enter");
    await says("#verdict", /O wins in 36/);
    await says("#tally", /Blunders: X 1, O 0/);
    await page.reload();
    await says("#verdict", /O wins in 36/);

    await page.locator('[data-distance="3"]').click();
    await says("#verdict", /Find how . wins in 3 moves/);
    await page.focus("#level");
    await page.keyboard.press("u");
    await says("#verdict", /O wins in 36/);
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
  }
});
