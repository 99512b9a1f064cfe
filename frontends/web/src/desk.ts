/** Holds the session, and keeps the board, the rules and the result in step with it. */

import { Cells } from "./cells.ts";
import { fill, find, make } from "./dom.ts";
import { Editor } from "./editor.ts";
import { Engine, Failure } from "./engine.ts";
import { say } from "./labels.ts";
import { notify } from "./notice.ts";
import type { Edit, Library, Puzzle, Reading } from "./protocol.ts";
import { type Question, QUESTIONS, Results } from "./results.ts";
import { keep, type Session, workOf } from "./session.ts";

/** How long typing must pause before it is solved, in milliseconds. */
const PAUSE = 250;

export const sessionOf = ({ name, rules, board }: Puzzle): Session => ({ puzzle: name, rules, board });

export class Desk {
  /** Reading has an engine of its own, so that cells can be clicked while a search runs. */
  readonly #reader = new Engine();
  readonly #results = new Results();
  readonly #text = find("board", HTMLTextAreaElement);
  readonly #cells = new Cells(find("cells"), (edit) => this.#edit(edit));
  readonly #editor: Editor;
  #session: Session;
  #reading: Reading | null = null;
  #question: Question = "solve";
  #pause = 0;
  /** The edits that wait for the one in hand, since each changes what the last one made. */
  #edits: Edit[] = [];
  #isKept = true;

  constructor(
    readonly library: Library,
    session: Session,
  ) {
    this.#session = session;
    this.#editor = new Editor(find("rules"), library.builtins, (rules) => this.change({ rules }, PAUSE));
    this.#text.oninput = () => this.change({ board: this.#text.value, file: undefined }, PAUSE);
    for (const key of ["sheet", "range"] as const) {
      const field = find(key, HTMLInputElement);
      field.oninput = () =>
        this.change({ file: this.#session.file && { ...this.#session.file, [key]: field.value } }, PAUSE);
    }
    for (const question of QUESTIONS) {
      find(`ask-${question}`).onclick = () => {
        this.#question = question;
        this.change({});
      };
    }
    this.change({});
  }

  /** What a link must hold. A workbook goes in only where its text would lose something. */
  get shared(): Session {
    const isWhole = this.#reading?.text != null && !this.#reading.hasFills;
    return isWhole ? { ...this.#session, file: undefined } : this.#session;
  }

  change(change: Partial<Session>, pause = 0): void {
    this.#session = { ...this.#session, ...change };
    this.#show();
    const [wasKept, isKept] = [this.#isKept, keep(this.#session)];
    if (wasKept && !isKept) notify(say("notKept"));
    this.#isKept = isKept;
    this.#results.outdate();
    clearTimeout(this.#pause);
    this.#pause = window.setTimeout(() => void this.#refresh(), pause);
  }

  /** Opens other work. If that costs the person any of their own, they can have it back. */
  replace(session: Session): void {
    const old = this.#session;
    const isExample = (own: Session): boolean =>
      !own.file && this.library.puzzles.some(({ rules, board }) => rules === own.rules && board === own.board);
    const isSame = old.rules === session.rules && old.board === session.board;
    if (!isExample(old) && !isSame) notify(say("replaced"), () => this.change({ file: undefined, ...old }));
    this.#question = "solve";
    this.change({ file: undefined, ...session });
  }

  generate(): void {
    void this.#results.generate(workOf(this.#session).work, (board) =>
      this.replace({ ...this.#session, board, file: undefined }),
    );
  }

  get #input(): Uint8Array {
    return this.#session.file?.bytes ?? new TextEncoder().encode(this.#session.board);
  }

  #show(): void {
    const { puzzle, rules, board, file } = this.#session;
    const isListed = this.library.puzzles.some(({ name }) => name === puzzle);
    fill(find("name"), isListed ? puzzle : say("own"));
    this.#editor.show(rules);
    if (this.#text.value !== board) this.#text.value = board;
    find("file").hidden = !file;
    fill(find("file-name"), file?.name ?? "");
    for (const key of ["sheet", "range"] as const) find(key, HTMLInputElement).value = file?.[key] ?? "";
    for (const question of QUESTIONS) find(`ask-${question}`).ariaPressed = String(question === this.#question);
  }

  async #refresh(): Promise<void> {
    if (this.#edits.length > 0) return;
    const session = this.#session;
    const { work } = workOf(session);
    try {
      const reading = await this.#reader.ask("read", { work }, this.#input);
      if (session !== this.#session) return;
      const genre = this.library.puzzles.find(({ name }) => name === reading.reader && name !== session.puzzle);
      if (genre) return this.#adopt(genre);
      this.#read(reading);
      await this.#results.ask(this.#question, work, this.#input, session.puzzle.replace(/\W+/g, "-") || "puzzle");
    } catch (failure) {
      if (!(failure instanceof Failure)) throw failure;
      const { reason } = failure;
      if (reason === "replaced" || session !== this.#session) return;
      this.#editor.mark(typeof reason === "string" ? null : reason.place);
      this.#results.refuse(typeof reason === "string" ? say(reason) : reason.text);
    }
  }

  /** Takes the rules of the genre that a pasted URL names. */
  #adopt({ name, rules }: Puzzle): void {
    const old = this.#session;
    if (!this.library.puzzles.some((puzzle) => puzzle.rules === old.rules)) {
      notify(say("replaced"), () => this.change({ ...old, board: "" }));
    }
    this.change({ puzzle: name, rules });
  }

  #read(reading: Reading): void {
    this.#reading = reading;
    this.#editor.names = reading.names;
    this.#editor.mark(null);
    this.#cells.show(reading.canvas);
    fill(find("about"), reading.about);
    fill(find("notes"), ...reading.notes.map((note) => make("li", {}, note)));
    for (const question of ["forced", "all"] as const) {
      find(`ask-${question}`).hidden = !reading.isPlacement;
      if (!reading.isPlacement && this.#question === question) this.#question = "solve";
    }
    if (this.#session.file) this.#session.board = reading.text ?? "";
    this.#show();
  }

  #edit(edit: Edit): void {
    if (this.#edits.push(edit) === 1) void this.#applyEdits();
  }

  async #applyEdits(): Promise<void> {
    this.#results.outdate();
    for (let edit = this.#edits[0]; edit; this.#edits.shift(), edit = this.#edits[0]) {
      const session = this.#session;
      try {
        const { text } = await this.#reader.ask("edit", { work: workOf(session).work, edit }, this.#input);
        if (session === this.#session) this.#session = { ...session, board: text, file: undefined };
      } catch (failure) {
        notify(failure instanceof Error ? failure.message : say("fault"));
      }
    }
    this.change({});
  }
}
