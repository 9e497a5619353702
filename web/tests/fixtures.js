// Starts the command that NOUGHTS names, on loopback, with an empty tables folder.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";

const COMMAND = process.env.NOUGHTS ?? join(import.meta.dirname, "../../target/debug/noughts");

export const test = base.extend({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const tables = mkdtempSync(join(tmpdir(), "noughts-"));
      const env = { ...process.env, NOUGHTS_TABLES: tables };
      const server = spawn(COMMAND, ["serve", "--port", "0"], { env, stdio: ["ignore", "pipe", "inherit"] });
      const [url] = await once(createInterface(server.stdout), "line");
      await use(url);
      server.kill();
      rmSync(tables, { recursive: true });
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server),
  // Any test fails on an exception, or on a breach of the content security policy.
  page: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
    await use(page);
    expect(faults).toEqual([]);
  },
});
