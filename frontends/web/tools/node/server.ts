/** Serves a folder to this machine alone. The page needs no more of any server. */

import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The server, once it listens on `port`, or with 0 on any; and its address. */
export async function serve(site: string, port: number): Promise<[Server, string]> {
  const server = createServer((request, response) => {
    // Parsing takes the dots out of a path, and nothing is unescaped, so none leads out of the folder.
    const path = (URL.parse(request.url ?? "", "http://localhost")?.pathname ?? "/").replace(/\/$/, "/index.html");
    readFile(join(site, path)).then(
      (bytes) => response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await new Promise<void>((resolve, reject) => server.on("error", reject).listen(port, "127.0.0.1", resolve));
  return [server, `http://127.0.0.1:${(server.address() as { port: number }).port}/`];
}
