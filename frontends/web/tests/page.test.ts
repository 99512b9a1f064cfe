/** The page in Chromium, as a person uses it. `CHROMIUM` names the browser, if it is not on the path. */

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { deflateRawSync } from "node:zlib";

import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

import { serve } from "../tools/node/server.ts";
import { cases, command, SITE } from "./support.ts";

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "google-chrome"].map((name) => join(folder, name)));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-quic"],
});
const [server, address] = await serve(SITE, 0);
const folder = mkdtempSync(join(tmpdir(), "gridproof-"));
after(() => browser.close().then(() => server.close()));

/** A test in a fresh browser profile. The page must raise no error, open no dialog and ask no other host. */
function visit(name: string, body: (page: Page) => Promise<void>, options: BrowserContextOptions = {}): void {
  test(name, async () => {
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    const [page, faults] = [await context.newPage(), [] as string[]];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("dialog", (dialog) => faults.push(dialog.message()));
    context.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    context.on(
      "request",
      (request) =>
        request
          .url()
          .replace(/^blob:/, "")
          .startsWith(address) || faults.push(request.url()),
    );
    await page.goto(address);
    await says(page, /Proved|Доказано/);
    await body(page).finally(() => context.close());
    assert.deepEqual(faults, []);
  });
}

/** Waits until the result is up to date, and has these words in it, or in its part `within`. */
async function says(page: Page, words: string | RegExp, within = ""): Promise<void> {
  await page.locator(`#result[aria-busy=false] ${within}`).filter({ hasText: words }).first().waitFor();
}

const answers = (page: Page, answer: string): Promise<void> => says(page, new RegExp(`^${answer.trim()}$`), "#answer");
const press = (page: Page, name: string): Promise<void> => page.getByRole("button", { name, exact: true }).click();
const link = (work: object): string => `${address}#work=${deflateRawSync(JSON.stringify(work)).toString("base64url")}`;

async function pick(page: Page, name: string, board?: string): Promise<void> {
  await press(page, "All puzzles");
  await page.locator("#search").fill(name);
  await page.keyboard.press("Enter");
  if (board) await page.locator("#board").fill(board);
}

async function drop(page: Page, name: string, bytes: Buffer): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ([own, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], own));
      return transfer;
    },
    [name, [...bytes]] as const,
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await page.locator("#file-name", { hasText: name }).waitFor();
}

async function downloaded(page: Page, name: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return download.path();
}

visit("the gallery is searched, has pictures, and solves what is picked", async (page) => {
  await press(page, "All puzzles");
  assert.ok((await page.locator(".card").count()) > 190);
  await page.locator("#search").fill("fewest KNIGHTS remove");
  assert.deepEqual(await page.locator(".card strong").allTextContents(), ["knights"]);
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>(".card img")?.naturalWidth);
  await page.locator(".card").click();
  await answers(page, command(["solve", "knights", "--example"]).stdout);
});

visit("a result has its answer, status, picture, proof and algorithm, and can be downloaded", async (page) => {
  await pick(page, "knights", "3 K0K K00 0KK");
  await answers(page, "2");
  await says(page, /Proved.*referee.*petgraph::dinics: max-flow/s);
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>(".picture")?.naturalWidth);
  assert.match(readFileSync(await downloaded(page, "Download the picture"), "utf8"), /^<svg.*the bound/s);
  assert.match(
    command(["verify", "knights", "-", await downloaded(page, "Download the result")], "3 K0K K00 0KK").stdout,
    /^certified/,
  );
});

visit("a pasted URL brings its genre, and bad input the command's message", async (page) => {
  const url = command(["export", "akari", "--example", "--to", "url"]).stdout;
  await page.locator("#board").fill(url);
  await answers(page, command(["solve", "akari", "--example"]).stdout);
  assert.equal(await page.locator("h1").textContent(), "akari");
  await pick(page, "knights", "2\nKK\nKZ");
  await says(page, "`Z`", ".error");
  const message = command(["solve", "knights"], "2\nKK\nKZ").stderr.replace("error: standard input", "board");
  assert.equal(await page.locator(".error").textContent(), message.trimEnd());
});

visit("spreadsheets are dropped or opened, and outlast a reload", async (page) => {
  await drop(page, "таблица.csv", Buffer.from("\ufeff1;5\r\n2;1\r\n"));
  await answers(page, "7 4");
  for (const ending of [".xls", ".ods"]) {
    for (const { path } of cases("sheets")
      .filter((own) => own.path.endsWith(ending) && own.flags.length === 0)
      .slice(0, 1)) {
      await drop(page, `real${ending}`, readFileSync(path));
      await answers(page, command(["solve", "robot", path]).stdout);
    }
  }
  command(["generate", "robot", "--set", "n=9", "--out", join(folder, "task.xlsx")]);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open a file")]);
  await chooser.setFiles(join(folder, "task.xlsx"));
  await answers(page, readFileSync(join(folder, "task.ans"), "utf8"));
  await page.reload();
  await answers(page, readFileSync(join(folder, "task.ans"), "utf8"));
  await page.locator("#range").fill("A1:A1");
  await says(page, /^(\d+) \1$/, "#answer");
});

visit("cells and walls are edited by mouse and by keyboard", async (page) => {
  await page.locator("#board").fill("1 5\n2 1");
  await answers(page, "7 4");
  await page.getByRole("button", { name: "B1: 5" }).click();
  await answers(page, "8 4");
  await page.locator(".wall.right").first().click();
  await answers(page, "4 4");
  await page.getByRole("button", { name: "B1: 6" }).focus();
  for (const key of ["Shift+ArrowLeft", "ArrowDown", "4", "0"]) await page.keyboard.press(key);
  await answers(page, "47 43");
  await page.getByLabel("Rows").fill("1");
  await page.keyboard.press("Tab");
  await answers(page, "7 7");
  assert.equal(await page.locator("#board").inputValue(), "1 6\n");
});

visit("a board that is invalid for a while can still be edited", async (page) => {
  await pick(page, "labyrinth", "1 4\nA..B");
  await answers(page, "3");
  await page.getByRole("radio", { name: "A", exact: true }).check();
  await page.getByRole("button", { name: "C1: ." }).click();
  await says(page, "count(home) == 1", ".error");
  await page.getByRole("radio", { name: ".", exact: true }).check();
  await page.getByRole("button", { name: "A1: A" }).click();
  await answers(page, "1");
});

visit("uniqueness, forced cells, every solution, and a new puzzle", async (page) => {
  await pick(page, "sudoku", "4 4\n1 2 3 4\n3 4 1 2\n- 1 - 3\n- 3 - 1");
  await press(page, "Is it unique?");
  await says(page, "There is a second solution.");
  await press(page, "Forced cells");
  await says(page, /\? 1 \? 3\s\? 3 \? 1/, "#answer");
  await page.locator("#result .picture").waitFor();
  await press(page, "All solutions");
  await says(page, /^1 of 2$/, ".verdict");
  const first = await page.locator("#answer").textContent();
  await press(page, "Next");
  await says(page, /^2 of 2$/, ".verdict");
  assert.notEqual(await page.locator("#answer").textContent(), first);
  await press(page, "New puzzle");
  await says(page, "How it was solved");
  await press(page, "Is it unique?");
  await says(page, /The solution is the only one.*Proved/s);
  await press(page, "Bring my work back");
  await says(page, "There is a second solution.");
  await pick(page, "knights", "3 K00 00K 000");
  await press(page, "All solutions");
  await says(page, /^1 of 2$/, ".verdict");
});

visit("the rules are marked, completed and followed as they are typed, and kept", async (page) => {
  await pick(page, "kings", "4");
  await answers(page, "4");
  await page.locator(".cm-content").fill('answer = "{max}"\ninput.header = ["n"]\nplace.conflict = "sidez"');
  await says(page, "did you mean `sides`?", ".error");
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "sidez");
  for (const key of ["Control+End", "ArrowLeft", "Backspace", "Backspace", "d", "Backspace", "e"])
    await page.keyboard.press(key);
  await page.getByRole("option", { name: "sides", exact: true }).click();
  await answers(page, "8");
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
  await page.reload();
  await answers(page, "8");
});

visit("a link holds the rules and the board", async (page) => {
  await pick(page, "kings", "7");
  await answers(page, "16");
  await press(page, "Share a link");
  await page.getByText("The link is copied").waitFor();
  const other = await browser.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await answers(other, "16");
  await other.close();
});

visit("what a link holds stays text, and a bad or huge one is refused", async (page) => {
  const markup = "<img src=x onerror=alert(1)><script>alert(2)</script>";
  const rules = `about = "${markup}"\nanswer = "${markup}"\ninput.cells = { "<b>" = "tag" }`;
  await page.goto(link({ puzzle: markup, rules, board: "<b> <b>" }));
  await says(page, markup, "#answer");
  assert.deepEqual(
    [await page.locator("#about").textContent(), await page.locator("main b, main script, img[src=x]").count()],
    [markup, 0],
  );
  for (const [url, words] of [
    [link({ puzzle: "", rules, board: " ".repeat(50 << 20) }), "more than 1 MB"],
    [link({ puzzle: "", rules: 7, board: "" }), "damaged"],
  ] as const) {
    await page.goto(url);
    await page.locator("#notice", { hasText: words }).waitFor();
  }
  await says(page, markup, "#answer");
});

visit("a long search shows its progress, leaves the page alive, and stops", async (page) => {
  await pick(page, "queen-domination", "30");
  await page.locator("#standing", { hasText: "best so far" }).waitFor();
  await press(page, "Light or dark");
  await press(page, "Stop");
  await says(page, /Stopped.*best so far/s);
  assert.equal(await page.locator("#answer").count(), 0);
  await page.locator("#board").fill("4");
  await answers(page, "2");
});

visit("running out of memory is survived", async (page) => {
  page.setDefaultTimeout(120_000);
  const rules = "answer = \"{list(board, '{row} {col} " + "and more ".repeat(500) + "')}\"\ninput.header = ['n']";
  await page.goto(link({ puzzle: "", rules, board: "1000" }));
  await says(page, "more memory than the page has");
  await page.locator("#board").fill("1");
  await says(page, "1 1 and more", "#answer");
});

visit(
  "on a phone, in Russian and in the dark",
  async (page) => {
    const colour = (): Promise<string> =>
      page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    await page.locator("#board").fill("10 20 30 40 50 60 70 80 90 10 20 30 40 50 60 70 80 90 10 20\n".repeat(20));
    await page.getByRole("button", { name: "T20: 20" }).waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const dark = await colour();
    await press(page, "Светлая или тёмная тема");
    assert.ok(/^rgb\(\d\d,/.test(dark) && /^rgb\(2\d\d,/.test(await colour()));
    await press(page, "English");
    await page.reload();
    await says(page, "Proved");
  },
  { viewport: { width: 360, height: 700 }, locale: "ru-RU", colorScheme: "dark" },
);

visit("the keyboard alone picks a puzzle, and no field traps it", async (page) => {
  for (const key of ["Tab", "Tab", "Tab", "Enter", ..."kings", "Enter"]) await page.keyboard.press(key);
  await answers(page, command(["solve", "kings", "--example"]).stdout);
  const stops = new Set<string>();
  for (let presses = 0; presses < 30; presses++) {
    await page.keyboard.press("Tab");
    stops.add(await page.evaluate(() => document.activeElement?.id || (document.activeElement?.className ?? "")));
  }
  assert.deepEqual(
    ["share", "ask-unique", "open", "generate", "board", "language"].filter((id) => !stops.has(id)),
    [],
  );
});
