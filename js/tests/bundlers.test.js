import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { project, run, write } from "./installed.js";

test("a bundle of esbuild for Node runs, given the folder of the files", async () => {
  const program = `
    import * as direct from "noughts";
    import * as threaded from "noughts/worker";
    for (const { load } of [direct, threaded]) {
      load("connect-four", { assets: "node_modules/noughts/dist" }).then((game) => game.stats()).then(({ plies }) => console.log(plies));
    }`;
  const outfile = join(project, "bundle.cjs");
  const { warnings } = await esbuild.build({ entryPoints: [write("server.js", program)], bundle: true, platform: "node", outfile });
  assert.deepEqual([warnings, run(process.execPath, outfile)], [[], "41\n41\n"]);
});

test("the slim entry points bring only the tables that are imported", async () => {
  const page = `<script type="module">
    import { load } from "noughts/slim";
    import { load as loadInWorker } from "noughts/slim/worker";
    import table from "noughts/tables/5x8k4-gravity";
    for (const each of [load, loadInWorker]) each("5x8k4-gravity", { table });
  </script>`;
  write("index.html", page);
  await vite.build({ root: project, configFile: false, logLevel: "warn" });
  assert.match(readdirSync(join(project, "dist/assets")).filter((file) => file.endsWith(".table")).join(), /^5x8k4-gravity[^,]*$/);
});
