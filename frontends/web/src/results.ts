/** The side of the page that asks the engine about the board, and shows how that goes. */

import { type Child, fill, find } from "./dom.ts";
import { Engine, Failure } from "./engine.ts";
import { say } from "./labels.ts";
import type { Asks, News, Work } from "./protocol.ts";
import * as views from "./views.ts";

export const QUESTIONS = ["solve", "unique", "forced", "all"] as const;
export type Question = (typeof QUESTIONS)[number];

/** The most solutions that are listed. */
const MOST = 200;
/** Work that ends within so many milliseconds shows no progress. */
const MOMENT = 250;

export class Results {
  readonly #engine = new Engine();
  readonly #pane = find("result");
  /** Counts the requests, so that one which was replaced leaves the page alone. */
  #turn = 0;

  constructor() {
    find("stop").onclick = () => this.#engine.stop();
  }

  /** Shows an error that was found before there was anything to ask. */
  refuse(text: string): void {
    this.#engine.stop("replaced");
    this.#settle(++this.#turn, [views.complaint(text)]);
  }

  /** Marks what is shown as being about an earlier board. */
  outdate(): void {
    this.#pane.ariaBusy = "true";
  }

  async ask(question: Question, work: Work, input: Uint8Array, name: string): Promise<void> {
    const stepper = new views.Stepper();
    const show = async (ask: Asker): Promise<Child[]> => {
      if (question === "solve") return views.solved(await ask("solve", { work }), name);
      if (question === "unique") return views.unique(await ask("unique", { work }));
      if (question === "forced") return views.forced(await ask("forced", { work }));
      stepper.finish(await ask("all", { work, most: MOST }));
      return stepper.elements;
    };
    await this.#run(input, show, stepper);
  }

  /** Makes a new board, and hands over its text. */
  async generate(work: Work, use: (text: string) => void): Promise<void> {
    await this.#run(new Uint8Array(), async (ask) => {
      use((await ask("generate", { work, seed: Math.floor(Math.random() * 2 ** 32) })).text);
      return null;
    });
  }

  async #run(input: Uint8Array, work: (ask: Asker) => Promise<Child[] | null>, stepper?: views.Stepper): Promise<void> {
    const [turn, start] = [++this.#turn, performance.now()];
    let standing = "";
    const hear = (news: News): void => {
      if (!news.solution) standing = news.panic ?? views.standing(news);
      else if (stepper?.isEmpty) fill(this.#pane, ...stepper.elements);
      if (news.solution) stepper?.add(news.solution);
    };
    const pulse = setInterval(() => {
      const seconds = ((performance.now() - start) / 1000).toFixed(0);
      fill(find("standing"), `${say("working")}… ${seconds} ${say("seconds")}${standing && ` · ${standing}`}`);
      find("progress").hidden = false;
    }, MOMENT);
    this.outdate();
    try {
      this.#settle(turn, await work((ask, request) => this.#engine.ask(ask, request, input, hear)));
    } catch (failure) {
      if (!(failure instanceof Failure)) throw failure;
      const { reason } = failure;
      const retry = (): void => void this.#run(input, work);
      if (typeof reason !== "string") this.#settle(turn, [views.complaint(reason.text)]);
      else if (stepper && !stepper.isEmpty) this.#settle(turn, stepper.elements);
      else if (reason !== "replaced") this.#settle(turn, views.setback(reason, standing, retry));
    } finally {
      clearInterval(pulse);
    }
  }

  /** Ends a turn with these elements, or with none if something else is about to be asked. */
  #settle(turn: number, children: Child[] | null): void {
    if (turn !== this.#turn) return;
    find("progress").hidden = true;
    if (!children) return;
    if (children[0] !== this.#pane.firstChild) fill(this.#pane, ...children);
    this.#pane.ariaBusy = "false";
  }
}

type Asker = <K extends keyof Asks>(ask: K, request: Asks[K][0]) => Promise<Asks[K][1]>;
