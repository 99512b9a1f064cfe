/** `node library.js SITE` writes the catalogue and its pictures, so that the page need not solve every example. */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import type { Library } from "../src/protocol.ts";
import { engineOf } from "./node/engine.ts";

const site = process.argv[2] ?? ".";
const said = engineOf(site)("library", {});
if ("error" in said) throw new Error(said.error.text);

const puzzles = said.reply.puzzles.map(({ name, group, about, rules, board, picture }) => {
  const path = join(site, "gallery", `${name}.svg`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, picture);
  return { name, group, about, rules, board };
});
writeFileSync(join(site, "library.json"), JSON.stringify({ ...said.reply, puzzles } satisfies Library));
