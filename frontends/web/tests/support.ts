/** What the tests share. They run in `frontends/web`, on the site in `SITE`, beside the command in `GRIDPROOF`. */

import { spawnSync, type SpawnSyncReturns } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const SITE = process.env.SITE ?? "../../target/site";
const GRIDPROOF = process.env.GRIDPROOF ?? "../../target/debug/gridproof";
/** Real boards. They are other people's files, so they lie beside the repository, or nowhere. */
const CASES = "../../../shared/cases";

export function command(words: string[], input = ""): SpawnSyncReturns<string> {
  const run = spawnSync(GRIDPROOF, words, { input, encoding: "utf8" });
  if (run.error) throw run.error;
  return run;
}

export interface Case {
  puzzle: string;
  flags: string[];
  path: string;
}

/** The real boards of some groups. */
export function cases(...groups: string[]): Case[] {
  const table = join(CASES, "cases.tsv");
  const rows = (existsSync(table) ? readFileSync(table, "utf8").split("\n") : []).map((line) => line.split("\t"));
  return rows
    .filter(([group = ""]) => groups.includes(group))
    .map(([, puzzle = "", flags = "", path = ""]) => ({
      puzzle,
      flags: [...flags.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word),
      path: join(CASES, path),
    }));
}
