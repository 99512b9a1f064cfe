/** What the engine has said, as elements. */

import { type Child, download, fill, make, picture } from "./dom.ts";
import { isLabel, type Label, say } from "./labels.ts";
import type { Asks, News, Solution, Solved, Status } from "./protocol.ts";

/** The most characters of an answer that are shown, and the most of one that is shown large. */
const [SHOWN, LARGE] = [20_000, 40];

function badge(status: Status, means: Child = say(`${status}Means`)): HTMLElement {
  return make(
    "p",
    { className: "status" },
    make("strong", { className: `badge ${status}` }, say(status)),
    make("span", {}, means),
  );
}

const proof = (isProved: boolean): HTMLElement => badge(isProved ? "certified" : "solved");

function answer(text: string): HTMLElement {
  const whole = text.trimEnd();
  const isLarge = whole.length <= LARGE && whole.split("\n").length <= 2;
  const shown = whole.length > SHOWN ? `${whole.slice(0, SHOWN)}…\n${say("cutShort")}` : whole;
  return make("pre", { id: "answer", className: isLarge ? "large" : "", tabIndex: isLarge ? -1 : 0 }, shown);
}

const paper = (svg: string): HTMLElement => make("div", { className: "paper" }, picture(svg, say("solutionPicture")));
const button = (label: Label, onclick: () => void): HTMLButtonElement => make("button", { onclick }, say(label));
const verdict = (label: Label): HTMLElement => make("p", { className: "verdict" }, say(label));

export function solved(result: Solved, name: string): Child[] {
  const { saved, method } = result;
  const lines = (own: Solved["method"]): HTMLElement =>
    make(
      "dl",
      {},
      ...own.flatMap(([topic, text]) => [make("dt", {}, isLabel(topic) ? say(topic) : topic), make("dd", {}, text)]),
    );
  const [passed, used] = [true, false].map((wanted) =>
    method.filter(([topic]) => (topic === "passed over") === wanted),
  );
  const shown = result.answer !== null && answer(result.answer);
  // A grid is easier to read in the picture, which then comes first.
  const isLarge = shown && shown.className === "large";
  return [
    isLarge && shown,
    badge(result.status),
    result.remark !== null && make("p", { className: "hint" }, result.remark),
    paper(result.picture),
    !isLarge && shown,
    make(
      "div",
      { className: "actions" },
      button("savePicture", () => download(`${name}.svg`, result.picture)),
      button("saveResult", () =>
        saved === null ? download(`${name}.txt`, result.answer ?? "") : download(`${name}.json`, saved),
      ),
    ),
    make("h3", {}, say("method")),
    lines(used ?? []),
    passed !== undefined &&
      passed.length > 0 &&
      make(
        "details",
        {},
        make("summary", {}, say("passedOver")),
        make("ul", {}, ...passed.map(([, text]) => make("li", {}, text))),
      ),
  ];
}

export function unique(result: Asks["unique"][1]): Child[] {
  return [verdict(result.verdict), proof(result.isProved), paper(result.picture)];
}

export function forced({ text, open, isProved, picture }: Asks["forced"][1]): Child[] {
  if (open === null) return [answer(text)];
  const marked = text
    .slice(0, SHOWN)
    .split(/(\?)/)
    .map((own) => (own === "?" ? make("mark", {}, own) : own));
  return [
    verdict(open === 0 ? "allForced" : "someOpen"),
    proof(isProved),
    paper(picture),
    make("pre", { id: "answer", className: "wide", tabIndex: 0 }, ...marked),
  ];
}

/** Solutions to step through, while more are still coming. */
export class Stepper {
  readonly #solutions: Solution[] = [];
  readonly #count = make("p", { className: "verdict" });
  readonly #shown = make("div", { className: "stack" });
  readonly #status = make("div");
  readonly #buttons = [button("previous", () => this.#go(-1)), button("following", () => this.#go(1))];
  readonly elements = [
    make("div", { className: "actions spread" }, this.#count, ...this.#buttons),
    this.#status,
    this.#shown,
  ];
  #at = 0;
  #isComplete = false;

  get isEmpty(): boolean {
    return this.#solutions.length === 0;
  }

  add(solution: Solution): void {
    this.#solutions.push(solution);
    if (this.#solutions.length === 1) this.#go(0);
    this.#tell();
  }

  finish({ isComplete, isProved }: Asks["all"][1]): void {
    this.#isComplete = isComplete;
    fill(this.#status, isComplete && !this.isEmpty && proof(isProved));
    this.#tell();
  }

  #go(step: number): void {
    this.#at = (this.#at + step + this.#solutions.length) % this.#solutions.length;
    const solution = this.#solutions[this.#at];
    if (solution) fill(this.#shown, paper(solution.picture), answer(solution.answer));
    this.#tell();
  }

  #tell(): void {
    const count = `${this.#at + 1} ${say("of")} ${this.#solutions.length}${this.#isComplete ? "" : `, ${say("andMore")}`}`;
    fill(this.#count, this.isEmpty ? say("none") : count);
    this.#buttons.forEach((own) => (own.disabled = this.#solutions.length < 2));
  }
}

/** Where a search stands. Neither number is an answer. */
export function standing({ best, bound }: News): string {
  return [best && `${say("best")}: ${best}`, bound && `${say("bound")}: ${bound}`].filter(Boolean).join(", ");
}

export function complaint(text: string): HTMLElement {
  return make("pre", { className: "error", role: "alert", tabIndex: 0 }, text);
}

export function setback(label: Label, detail: string, retry: () => void): Child[] {
  return [
    verdict(label),
    detail !== "" && make("p", { className: "hint" }, detail),
    make("div", { className: "actions" }, button("again", retry)),
  ];
}
