/** Starts the page, and ties its controls to the desk. */

import { Desk, sessionOf } from "./desk.ts";
import { find } from "./dom.ts";
import { openGallery } from "./gallery.ts";
import { say, speak } from "./labels.ts";
import { notify } from "./notice.ts";
import type { Library } from "./protocol.ts";
import { fromLink, kept, recall, remember, TooLarge, toLink } from "./session.ts";

/** The puzzle that a first visit opens. */
const FIRST = "robot";
const FILE_BYTES = 100 << 20;

const root = document.documentElement;
speak(recall("language") ?? navigator.language);
root.dataset.theme = recall("theme") ?? "";

const library = (await (await fetch("library.json")).json()) as Library;
const [first] = library.puzzles.filter(({ name }) => name === FIRST).map(sessionOf);
const desk = new Desk(library, kept() ?? first ?? { puzzle: "", rules: "", board: "" });

async function openLink(): Promise<void> {
  const fragment = location.hash;
  // From here on the work is the person's own, and a reload must not bring the link's back.
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const session = await fromLink(fragment);
    if (session) desk.replace(session);
  } catch (error) {
    notify(say(error instanceof TooLarge ? "largeLink" : "badLink"));
  }
}

async function share(): Promise<void> {
  try {
    const link = await toLink(desk.shared);
    const isCopied = await Promise.resolve()
      .then(() => navigator.clipboard.writeText(link))
      .then(
        () => true,
        () => false,
      );
    if (!isCopied) history.replaceState(null, "", link);
    notify(say(isCopied ? "copied" : "inAddress"));
  } catch {
    notify(say("tooLargeToShare"));
  }
}

async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  if (file.size > FILE_BYTES) return notify(say("largeFile"));
  desk.change({
    board: "",
    file: { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()), sheet: "", range: "" },
  });
}

const chooser = find("chooser", HTMLInputElement);
chooser.onchange = () => void openFile(chooser.files?.[0]).then(() => (chooser.value = ""));
find("open").onclick = () => chooser.click();
find("generate").onclick = () => desk.generate();
find("share").onclick = () => void share();
find("pick").onclick = () => openGallery(library.puzzles, (puzzle) => desk.replace(sessionOf(puzzle)));
find("language").onclick = () => {
  speak(root.lang === "ru" ? "en" : "ru");
  remember("language", root.lang);
  desk.change({});
};
find("theme").onclick = () => {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  remember("theme", (root.dataset.theme = isDark ? "light" : "dark"));
};

const hasFile = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
addEventListener("dragover", (event) => {
  if (hasFile(event)) event.preventDefault();
  root.classList.toggle("dropping", hasFile(event));
});
addEventListener("dragleave", () => root.classList.remove("dropping"));
addEventListener(
  "drop",
  (event) => {
    root.classList.remove("dropping");
    if (!hasFile(event)) return;
    event.preventDefault();
    event.stopPropagation();
    void openFile(event.dataTransfer?.files[0]);
  },
  { capture: true },
);
// Outside the fields, what is pasted is the board.
addEventListener("paste", (event) => {
  const board = event.clipboardData?.getData("text/plain");
  const isInField = event.target instanceof Element && event.target.closest("input, textarea, [contenteditable]");
  if (board && !isInField) desk.change({ board, file: undefined });
});
addEventListener("hashchange", () => void openLink());
await openLink();
