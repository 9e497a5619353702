// A static host on loopback, which knows nothing of what it serves.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const BASE = "/some/folder/";

/** Serves `folder` from a sub-folder. `asked` collects the path of each request. */
export async function host(folder) {
  const [asked, holds] = [[], new Set()];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    asked.push(path);
    const content = path.startsWith(BASE) && (await readFile(join(folder, path.slice(BASE.length))).catch(() => false));
    if (!content) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    const { sent = 0, released } = [...holds].find(({ pattern }) => pattern.test(path)) ?? {};
    response.write(content.subarray(0, sent));
    await released;
    response.end(content.subarray(sent));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${BASE}`,
    asked,
    /** Sends only the first bytes of the files that match, until the function that it gives is called. */
    hold(pattern, sent) {
      let release;
      const hold = { pattern, sent, released: new Promise((resolve) => (release = resolve)) };
      holds.add(hold);
      return () => holds.delete(hold) && release();
    },
    close: () => server.close().closeAllConnections(),
  };
}
