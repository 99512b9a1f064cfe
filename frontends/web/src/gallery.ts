/** The catalogue as cards to search and pick from. */

import { fill, find, make } from "./dom.ts";
import { isLabel, say } from "./labels.ts";
import type { Puzzle } from "./protocol.ts";

const plain = (text: string): string => text.toLowerCase().replaceAll("-", " ");
const title = (group: string): string => (isLabel(group) ? say(group) : group);

export function openGallery(puzzles: Puzzle[], pick: (puzzle: Puzzle) => void): void {
  const [dialog, search] = [find("gallery", HTMLDialogElement), find("search", HTMLInputElement)];
  const choose = (puzzle: Puzzle): void => {
    dialog.close();
    pick(puzzle);
  };
  const card = (puzzle: Puzzle): HTMLElement =>
    make(
      "button",
      { className: "card", onclick: () => choose(puzzle) },
      make("img", { loading: "lazy", alt: "", src: `gallery/${puzzle.name}.svg` }),
      make("strong", {}, puzzle.name),
      make("span", {}, puzzle.about),
    );
  const found = (): Puzzle[] => {
    const words = plain(search.value).split(/\s+/);
    return puzzles.filter(({ name, group, about }) =>
      words.every((word) => plain(`${name} ${title(group)} ${about}`).includes(word)),
    );
  };
  const show = (): void => {
    const shown = found();
    const sections = [...new Set(shown.map(({ group }) => group))].flatMap((group) => [
      make("h3", {}, title(group)),
      make("div", { className: "cards" }, ...shown.filter((puzzle) => puzzle.group === group).map(card)),
    ]);
    fill(find("puzzles"), ...sections, shown.length === 0 && make("p", { className: "hint" }, say("nothingFound")));
  };
  search.oninput = show;
  search.onkeydown = (event) => {
    const best = found().find(({ name }) => plain(name) === plain(search.value.trim())) ?? found()[0];
    if (event.key !== "Enter" || !best) return;
    event.preventDefault();
    choose(best);
  };
  search.value = "";
  show();
  dialog.showModal();
  search.focus();
}
