/** The engine under Node.js, for the build and the tests. */

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { initSync, reply } from "../../generated/engine.js";
import type { Asks, Reply } from "../../src/protocol.ts";

export type Ask = <K extends keyof Asks>(ask: K, request: Asks[K][0], input?: Uint8Array) => Reply<Asks[K][1]>;

/** The engine of the site in this folder. */
export function engineOf(site: string): Ask {
  Object.assign(globalThis, { gridproofNews: (news: string) => news.startsWith('{"panic"') && console.error(news) });
  initSync({ module: readFileSync(join(site, "engine.wasm")) });
  return (ask, request, input = new Uint8Array()) =>
    JSON.parse(reply(JSON.stringify({ ask, ...request }), input)) as never;
}
