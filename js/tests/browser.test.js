import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import * as esbuild from "esbuild";
import { chromium } from "playwright-core";
import * as vite8 from "vite";
import * as vite7 from "vite7";
import { host } from "./host.js";
import { ROOT, installed, project, write } from "./installed.js";
import { examples } from "./manual.js";

const browser = await chromium.launch({ executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() });
after(() => browser.close());

const VITE = { root: project, base: "./", configFile: false, logLevel: "warn" };
const input = [
  write("index.html", examples("html")[0]),
  write(
    "probe.html",
    `<script type="importmap">
      { "imports": { "noughts": "./node_modules/noughts/lib/index.js", "noughts/worker": "./node_modules/noughts/lib/worker.js" } }
    </script>
    <script type="module">
      import * as direct from "noughts";
      import * as threaded from "noughts/worker";
      Object.assign(window, { direct, threaded });
    </script>`,
  ),
];

async function viteBuild(vite) {
  await vite.build({ ...VITE, build: { rollupOptions: { input } } });
  return host(join(project, "dist"));
}

async function viteServer(vite, settings) {
  const server = await (await vite.createServer({ ...VITE, ...settings, server: { host: "127.0.0.1", port: 0 } })).listen();
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

const WAYS = {
  "from a plain script": () => host(project),
  "through the build of Vite 8": () => viteBuild(vite8),
  "through the development server of Vite 8": () => viteServer(vite8),
  "through the build of Vite 7": () => viteBuild(vite7),
  "through the development server of Vite 7": () => viteServer(vite7, { optimizeDeps: { exclude: ["noughts"] } }),
};

for (const [way, serve] of Object.entries(WAYS)) {
  test(way, async (t) => {
    const { url, close } = await serve();
    const page = await browser.newPage();
    t.after(() => page.close().then(close));
    page.setDefaultTimeout(120_000);
    const [faults, tables] = [[], []];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().endsWith(".table") && tables.push(basename(request.url())));

    await t.test("the manual's game is played to its end, with only its own table", async () => {
      await page.goto(url);
      const status = page.getByRole("status");
      while ((await status.filter({ hasNotText: /Loading|Thinking/ }).textContent()) === "Your move.") {
        await page.locator("button:enabled").first().click();
      }
      // Filling the columns from the left is no plan.
      assert.equal(await status.textContent(), "The computer wins.");
      assert((await page.locator("button", { hasText: "🟡" }).count()) >= 4);
      assert.match(tables.join(), /^6x7k4-gravity[^,]*$/);
    });

    await t.test("the page goes on during a search, which a signal stops", async () => {
      await page.goto(`${url}probe.html`);
      await page.waitForFunction(() => window.threaded);
      const seen = await page.evaluate(async () => {
        const [game, controller] = [await window.threaded.load("8x8k5"), new AbortController()];
        const search = game.solve({ moves: [] }, { budget: 1e15, signal: controller.signal }).catch((error) => error.name);
        const meanwhile = (await window.direct.load("tic-tac-toe")).solve("XO./.X./...").value;
        controller.abort();
        return [meanwhile, await search, (await game.check({ moves: [0] })).to_move];
      });
      assert.deepEqual(seen, ["x-wins", "AbortError", "o"]);
    });

    await t.test("the table of a custom game answers", async () => {
      const url = `data:;base64,${readFileSync(join(ROOT, "tests/data/formats/v4-chain.table"), "base64")}`;
      const lookUp = async (url) => (await window.direct.openTable(url)).lookup(69_999n);
      assert.deepEqual(await page.evaluate(lookUp, url), { value: 1, score: 1, plies: 1 });
    });
    assert.deepEqual(faults, []);
  });
}

test("through esbuild, in its default format and as a module", async (t) => {
  cpSync(join(installed, "dist"), join(project, "files"), { recursive: true });
  const entry = write("app.js", 'import { load } from "noughts/worker"; window.load = load;');
  write("app.html", '<script type="module" src="bundle.js"></script>');
  const [{ url, close }, page] = [await host(project), await browser.newPage()];
  t.after(() => page.close().then(close));
  const outcome = (options) =>
    page.evaluate((options) => window.load("connect-four", options).then((game) => game.stats()).then(({ plies }) => plies, String), options);
  const eachFile = { wasm: "files/noughts.wasm", table: "files/6x7k4-gravity.opening.table", worker: "files/thread.js" };
  for (const format of [undefined, "esm"]) {
    await esbuild.build({ entryPoints: [entry], bundle: true, format, outfile: join(project, "bundle.js") });
    for (const options of [{ assets: "files" }, eachFile]) {
      await page.goto(`${url}app.html`);
      assert.match(await outcome({}), /^NoughtsError: .*(assets|Bundlers)/);
      assert.equal(await outcome(options), 41);
    }
  }
});
