import { expect } from "@playwright/test";
import { test } from "./fixtures.js";
import { button, cell, enter, level, named, radio, says } from "./page.js";

const style = (locator, property, part) =>
  locator.evaluate((node, [property, part]) => getComputedStyle(node, part)[property], [property, part]);

/** The relative luminance of WCAG. */
function luminance(colour) {
  const [red, green, blue] = colour.match(/\d+/g).map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

test("it fits a phone, in light and dark", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  for (const query of ["board=O.O/XXX/.O.", "game=connect-four&moves=4343434", "game=gomoku"]) {
    await page.goto(`./?${query}`);
    await says(page, /reachable/i);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  }
  const brightness = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    return luminance(await style(page.locator("body"), "backgroundColor"));
  };
  expect(await brightness("light")).toBeGreaterThan(0.6);
  expect(await brightness("dark")).toBeLessThan(0.03);
});

test("on a phone the board, the opponent and the verdict share the first screen", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  for (const query of ["game=connect-four&moves=4453&medium=o", "moves=r1c1&perfect=o&step=1", "game=gomoku"]) {
    await page.goto(`./?${query}`);
    await says(page, /perfect play|not solved/);
    for (const part of [page.locator("#grid"), page.getByRole("status"), radio(page, "Plays O"), level(page)]) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }
  }
});

test("Connect Four has discs, which can be told apart with no sense of hue", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("./?game=connect-four&moves=45");
  const discs = [named(page, ": X"), named(page, ": O")];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const [x, o] = await Promise.all(discs.map(async (disc) => luminance(await style(disc, "backgroundColor"))));
    expect((o + 0.05) / (x + 0.05)).toBeGreaterThan(3);
  }
  await expect(discs[0]).toHaveCSS("border-radius", "50%");
  await expect(discs[0].locator("svg.x")).toBeVisible();
  await expect(discs[1].locator("svg.o")).toBeVisible();
});

test("the numbers on discs and the grid of Gomoku are legible", async ({ page }) => {
  const contrast = (...colours) => {
    const [dark, light] = colours.map(luminance).sort((one, other) => one - other);
    return (light + 0.05) / (dark + 0.05);
  };
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("./?game=connect-four&moves=14141424");
  await says(page, "O has won");
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    for (const disc of [cell(page, 6, 1), cell(page, 6, 4)]) {
      expect(contrast(await style(disc, "backgroundColor"), await style(disc.locator(".number"), "color"))).toBeGreaterThan(4.5);
    }
  }
  await page.goto("./?game=gomoku");
  const line = await style(cell(page, 1, 1), "borderTopColor", "::before");
  expect(await style(cell(page, 1, 1), "borderTopWidth", "::before")).toBe("1px");
  expect(contrast(line, await style(page.locator(".table"), "backgroundColor"))).toBeGreaterThan(3);
});

test("the last move is marked at every size, unless it is only supposed", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  const last = named(page, "the last move");
  await page.goto("./?game=gomoku&moves=r8c8+r9c9+r1c1");
  await expect(last).toHaveId("r1c1");
  expect(await style(last, "boxShadow")).not.toBe(await style(cell(page, 8, 8), "boxShadow"));
  await button(page, "One move back").click();
  await expect(last).toHaveId("r9c9");
  await page.goto("./?game=connect-four&moves=445");
  await expect(last).toHaveId("r6c5");
  expect([await style(last, "borderStyle", "::after"), await style(cell(page, 6, 4), "borderStyle", "::after")]).toEqual(["solid", "none"]);
  await page.goto("./?board=XO./.../...");
  await says(page, "X to move");
  await expect(last).toHaveCount(0);
});

test("the step arrows stay under the pointer", async ({ page }) => {
  for (const size of [{ width: 1280, height: 720 }, { width: 360, height: 640 }]) {
    await page.setViewportSize(size);
    await page.goto("./?game=connect-four&results=hide");
    await enter(page, "225257625346224411156336534367");
    await expect(page.locator("#read-as")).toContainText("Read as");
    await button(page, "One move back").scrollIntoViewIfNeeded();
    const box = await button(page, "One move back").boundingBox();
    for (const step of [29, 28, 27]) {
      await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
      await expect(page.locator("[aria-current=step] .ordinal")).toHaveText(`${step}`);
      await says(page, step % 2 ? "O to move" : "X to move");
      expect(await button(page, "One move back").boundingBox()).toEqual(box);
    }
  }
});
