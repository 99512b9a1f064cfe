/** The engine in WebAssembly gives the command's answers. */

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import type { Reply, Work } from "../src/protocol.ts";
import { engineOf } from "../tools/node/engine.ts";
import { cases, command, SITE } from "./support.ts";

const ask = engineOf(SITE);
const bytes = (text: string): Uint8Array => new TextEncoder().encode(text);

function granted<T>(said: Reply<T>): T {
  return "reply" in said ? said.reply : assert.fail(said.error.text);
}

const { puzzles } = granted(ask("library", {}));
const work = (name: string): Work => ({
  rules: puzzles.find((puzzle) => puzzle.name === name)?.rules ?? "",
  name: "board",
});

test("every example of the catalogue, with a result that the command verifies", () => {
  const board = join(mkdtempSync(join(tmpdir(), "gridproof-")), "board");
  assert.equal(puzzles.length, command(["list"]).stdout.match(/^ {2}\S/gm)?.length);
  for (const { name, examples } of puzzles) {
    for (const example of examples) {
      writeFileSync(board, example);
      const { answer, status, saved } = granted(ask("solve", { work: work(name) }, bytes(example)));
      // Where several answers are right, the two need not find the same.
      assert.equal(command(["judge", name, board, "-"], answer ?? "").stdout, "right\n", name);
      assert.match(command(["verify", name, board, "-"], saved ?? "").stdout, new RegExp(`^${status}`, "m"), name);
    }
  }
});

test("the founding boards and the real spreadsheets", { skip: cases("founding").length === 0 }, () => {
  for (const { puzzle, flags, path } of cases("founding", "sheets")) {
    const values = (flag: string): string[] => flags.filter((_, at) => flags[at - 1] === flag);
    const own = {
      ...work(puzzle),
      cases: flags.includes("--cases"),
      walls: values("--wall"),
      range: values("--range")[0],
    };
    const [said, run] = [
      ask("solve", { work: { ...own, name: path } }, readFileSync(path)),
      command(["solve", puzzle, path, ...flags]),
    ];
    if ("error" in said) assert.equal(`error: ${said.error.text}\n`, run.stderr);
    else assert.deepEqual([said.reply.answer, said.reply.status], [run.stdout, "certified"], path);
  }
});

test("with one thread, the ILP still bounds what SAT cannot", () => {
  const { answer, status } = granted(ask("solve", { work: work("knight-domination") }, bytes("10")));
  assert.deepEqual([answer, status], ["16\n", "certified"]);
});

test("a number past 32 bits is not cut short", () => {
  for (const [name, board] of [
    ["mine", "1 3 4294967297\ng.g"],
    ["mine-diamond", "1 3 4294967297\ng.g"],
    ["wall-breaker", "011\n110\n4294967296"],
    ["divisible-paths", "4294967296 4294967296\n4294967298"],
    ["kings-count", "2 4294967297"],
    ["kings", "4294967298"],
    ["robot", "1 4294967298\n2 3"],
    ["four-ways", "1 4294967298 1\n2 4294967297 3"],
    ["peaceful-knights", "2 1\n4294967297 1"],
  ] as const) {
    const [said, run] = [ask("solve", { work: work(name) }, bytes(board)), command(["solve", name], board)];
    assert.equal("reply" in said ? (said.reply.answer ?? "") : "", run.stdout, name);
  }
});

test("only a search that finds nothing is told as having no solution", () => {
  const unique = (name: string, board: string) => ask("unique", { work: work(name) }, bytes(board));
  assert.equal(granted(unique("kings-count", "2 4")).verdict, "none");
  for (const said of [unique("maze-master", "2 2\n..\n.."), unique("garden-groups", "AB\nAA")]) {
    assert.match("error" in said ? said.error.text : "", /without choosing one solution/);
  }
});

test("the picture marks the cells that are not forced, if there are any", () => {
  const forced = (last: string) =>
    granted(ask("forced", { work: work("sudoku") }, bytes(`4 4\n1 2 3 4\n3 4 1 2\n- 1 - 3\n${last} 3 - 1`)));
  assert.match(forced("-").picture, /4 not forced/);
  assert.doesNotMatch(forced("4").picture, /not forced/);
});

test("every example can be edited and resized", () => {
  for (const { name, board } of puzzles) {
    const { canvas, text } = granted(ask("read", { work: work(name) }, bytes(board)));
    const token = canvas?.parts[0]?.tokens[0];
    if (token) {
      assert.equal(
        granted(ask("edit", { work: work(name), edit: { token: { part: 0, site: 0, token } } }, bytes(board))).text,
        text,
        name,
      );
    }
    if (canvas?.isResizable) {
      const resize = { rows: canvas.rows + 1, cols: canvas.cols };
      const larger = granted(ask("edit", { work: work(name), edit: { resize } }, bytes(board))).text;
      assert.equal(granted(ask("read", { work: work(name) }, bytes(larger))).canvas?.rows, resize.rows, name);
    }
  }
});

test("the site is at most 3 MB gzipped", () => {
  const files = readdirSync(SITE, { recursive: true, encoding: "utf8" }).map((name) => join(SITE, name));
  const sizes = files.filter((path) => statSync(path).isFile()).map((path) => gzipSync(readFileSync(path)).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) <= 3_000_000);
});
