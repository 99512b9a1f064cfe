/** The board as cells and walls to click. What a click does to the board is for the engine to say. */

import { fill, make } from "./dom.ts";
import { say } from "./labels.ts";
import type { Canvas, Edit, Part } from "./protocol.ts";

/** Keys that come within so many milliseconds make one token, such as 12. */
const TYPING = 900;
const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const column = (col: number): string =>
  (col < 26 ? "" : column(Math.floor(col / 26) - 1)) + String.fromCharCode(65 + (col % 26));

export class Cells {
  /** For each part by name, the token that a click puts. Without one, it puts the next. */
  readonly #brushes = new Map<string, string>();
  #typed = { id: "", text: "", at: 0 };

  constructor(
    readonly parent: HTMLElement,
    readonly edit: (edit: Edit) => void,
  ) {}

  show(canvas: Canvas | null): void {
    const focused = this.parent.contains(document.activeElement) ? document.activeElement?.id : null;
    if (!canvas) return fill(this.parent);
    const parts = canvas.parts.map((part, place) => part.tokens.length > 0 && this.#part(canvas, part, place));
    const hint = [say("cellHint"), canvas.walls && say("wallHint")].filter(Boolean).join(" ");
    fill(
      this.parent,
      ...parts,
      canvas.parts.some(({ isLine }) => !isLine) && make("p", { className: "hint" }, hint),
      canvas.isResizable && this.#size(canvas),
    );
    if (focused) this.#focus(focused);
  }

  /** A grid is one stop for the Tab key, at the cell that was in focus last. */
  #focus(id: string): void {
    const element = document.getElementById(id);
    element
      ?.closest(".grid")
      ?.querySelectorAll<HTMLElement>(".cell")
      .forEach((cell) => (cell.tabIndex = cell === element ? 0 : -1));
    element?.focus({ preventScroll: false });
  }

  #size({ rows, cols }: Canvas): HTMLElement {
    const field = (key: "rows" | "cols", value: number): HTMLElement => {
      const input = make("input", {
        id: `size-${key}`,
        type: "number",
        min: "1",
        max: "40",
        value: String(value),
        required: true,
      });
      input.onchange = () =>
        input.reportValidity() && this.edit({ resize: { rows, cols, [key]: input.valueAsNumber } });
      return make("label", {}, say(key), input);
    };
    return make("div", { className: "fields" }, field("rows", rows), field("cols", cols));
  }

  /** A clue beside the grid may be several numbers, and so is typed. */
  #line({ name, tokens }: Part, place: number): HTMLElement {
    const field = (value: string, site: number): HTMLElement => {
      const input = make("input", {
        id: `cell-${place}-${site}`,
        value,
        size: Math.max(value.length, 2),
        ariaLabel: `${name} ${site + 1}`,
      });
      input.onchange = () => this.edit({ token: { part: place, site, token: input.value } });
      return input;
    };
    return make(
      "div",
      { className: "line", role: "group", ariaLabel: name },
      make("h3", {}, name),
      ...tokens.map(field),
    );
  }

  #part(canvas: Canvas, part: Part, place: number): HTMLElement {
    if (part.isLine) return this.#line(part, place);
    const walls = part.rows === canvas.rows && part.cols === canvas.cols ? canvas.walls : null;
    const grid = make("div", { className: "grid", role: "group", ariaLabel: part.name });
    grid.style.setProperty("--cols", String(part.cols));
    grid.style.setProperty("--letters", String(Math.max(...part.tokens.map((token) => token.length))));
    fill(grid, ...part.tokens.map((_, site) => this.#cell(part, place, site, walls)));
    const title = canvas.parts.length > 1 && make("h3", {}, part.name);
    return make(
      "div",
      { className: "part" },
      title,
      this.#palette(part, place),
      make("div", { className: "scroll" }, grid),
    );
  }

  #palette({ name, palette }: Part, place: number): HTMLElement {
    const choice = (token: string | undefined, text: string, at: number): HTMLElement => {
      const checked = this.#brushes.get(name) === token;
      const radio = make("input", { type: "radio", id: `brush-${place}-${at}`, name: `brush-${place}`, checked });
      radio.onchange = () => (token === undefined ? this.#brushes.delete(name) : this.#brushes.set(name, token));
      return make("label", { className: "chip" }, radio, make("span", {}, text));
    };
    const brush = this.#brushes.get(name) ?? "";
    const other = make("input", {
      id: `other-${place}`,
      placeholder: say("other"),
      ariaLabel: say("other"),
      value: palette.includes(brush) ? "" : brush,
    });
    other.oninput = () => {
      const radios = [...(other.parentElement?.querySelectorAll<HTMLInputElement>("[type=radio]") ?? [])];
      radios.forEach((radio, at) => (radio.checked = !other.value && at === 0));
      if (other.value) this.#brushes.set(name, other.value);
      else this.#brushes.delete(name);
    };
    const choices = [
      choice(undefined, say("next"), 0),
      ...palette.map((token, at) => choice(token, token || say("blank"), at + 1)),
    ];
    return make(
      "div",
      { className: "palette", role: "radiogroup", ariaLabel: say("brush") },
      make("span", { className: "hint" }, say("brush")),
      ...choices,
      other,
    );
  }

  #cell(part: Part, place: number, site: number, walls: Canvas["walls"]): HTMLElement {
    const [row, col, token] = [Math.floor(site / part.cols), site % part.cols, part.tokens[site] ?? ""];
    const id = (at: number): string => `cell-${place}-${at}`;
    const put = (own: string): void => this.edit({ token: { part: place, site, token: own } });
    const next = (): string => part.palette[(part.palette.indexOf(token) + 1) % part.palette.length] ?? token;
    const ariaLabel = `${column(col)}${row + 1}: ${token}`;
    const cell = make("button", { id: id(site), className: "cell", tabIndex: site === 0 ? 0 : -1, ariaLabel }, token);
    cell.classList.toggle("plain", ["-", "."].includes(token));
    cell.onclick = () => {
      this.#focus(cell.id);
      put(this.#brushes.get(part.name) ?? next());
    };
    cell.onkeydown = (event) => {
      const [down, across] = ARROWS[event.key] ?? [0, 0];
      const isInside = row + down >= 0 && row + down < part.rows && col + across >= 0 && col + across < part.cols;
      const other = site + down * part.cols + across;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in ARROWS) {
        if (isInside && event.shiftKey && walls)
          this.edit({ wall: { site: Math.min(site, other), below: down !== 0 } });
        else if (isInside) this.#focus(id(other));
      } else if (["Backspace", "Delete"].includes(event.key)) {
        put(part.palette.find((own) => ["-", "."].includes(own)) ?? part.palette[0] ?? token);
      } else if (event.key.length === 1 && event.key !== " ") {
        const goesOn =
          this.#typed.id === cell.id &&
          event.timeStamp < this.#typed.at + TYPING &&
          /^[-\d]+\d$/.test(this.#typed.text + event.key);
        this.#typed = { id: cell.id, text: (goesOn ? this.#typed.text : "") + event.key, at: event.timeStamp };
        put(this.#typed.text);
      } else {
        return;
      }
      event.preventDefault();
    };
    const wall = (below: boolean): HTMLElement => {
      const className = `wall ${below ? "below" : "right"} ${walls?.[site]?.[Number(below)] ? "up" : ""}`;
      return make("span", { className, onclick: () => this.edit({ wall: { site, below } }) });
    };
    return make(
      "div",
      { className: "site" },
      cell,
      walls && col + 1 < part.cols && wall(false),
      walls && row + 1 < part.rows && wall(true),
    );
  }
}
