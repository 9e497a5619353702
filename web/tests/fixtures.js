// Serves the explorer on loopback: by the command that NOUGHTS names, or as a static site from what js/ has built.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";
import { host } from "../../js/tests/host.js";

const ROOT = join(import.meta.dirname, "../..");
const COMMAND = process.env.NOUGHTS ?? join(ROOT, "target/debug/noughts");

/** Each is given an empty folder. */
const BACKENDS = {
  async server(tables) {
    const env = { ...process.env, NOUGHTS_TABLES: tables };
    const server = spawn(COMMAND, ["serve", "--port", "0"], { env, stdio: ["ignore", "pipe", "inherit"] });
    const [url] = await once(createInterface(server.stdout), "line");
    return { url, close: () => server.kill() };
  },
  site(folder) {
    execFileSync(process.execPath, [join(ROOT, "js/scripts/site.js"), folder]);
    return host(folder);
  },
};

export const test = base.extend({
  backend: ["server", { option: true, scope: "worker" }],
  server: [
    async ({ backend }, use) => {
      const folder = mkdtempSync(join(tmpdir(), "noughts-"));
      const server = await BACKENDS[backend](folder);
      await use(server);
      server.close();
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server.url),
  // Any test fails on an exception, on a breach of the content security policy, or on a request to anywhere else.
  page: async ({ page, server }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
    await use(page);
    expect(faults).toEqual([]);
  },
  // Stands between the page and its backend. A pattern is matched against requests such as `solve?game=3x3k3&board=…`.
  tap: async ({ page, server }, use) => {
    const rules = new Set();
    await page.exposeFunction("tap", (request) => [...rules].find(({ pattern }) => pattern.test(request))?.reply());
    const body = `
      import * as real from "./backend.js?real";
      export const send = async (route, parameters, ...rest) =>
        (await tap(decodeURIComponent(route + "?" + parameters))) ?? real.send(route, parameters, ...rest);`;
    await page.route(`${server.url}backend.js`, (route) => route.fulfill({ contentType: "text/javascript", body }));

    const add = (pattern, reply) => {
      const rule = { pattern, reply };
      rules.add(rule);
      return () => rules.delete(rule);
    };
    await use({
      /** Fails the requests, until the function that it gives is called. */
      fail: (pattern) => add(pattern, () => ({ problem: "the backend does not answer", isBadRequest: false })),
      /** Holds them back. Once one has `arrived`, `release` lets them pass, or gives them its argument as their reply. */
      hold(pattern) {
        let arrive, release;
        const [arrived, released] = [new Promise((resolve) => (arrive = resolve)), new Promise((resolve) => (release = resolve))];
        released.then(add(pattern, () => (arrive(), released)));
        return { arrived, release };
      },
    });
  },
});
