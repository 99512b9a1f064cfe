/** What the page asks of the engine, and what it is told. `frontends/page/` has the other side. */

/** The rules, and how the board is to be read. */
export interface Work {
  rules: string;
  name: string;
  sheet?: string;
  range?: string;
  cases?: boolean;
  walls?: string[];
}

export interface Puzzle {
  name: string;
  group: string;
  about: string;
  rules: string;
  board: string;
}

export interface Builtin {
  name: string;
  usage: string;
  doc: string;
}

export interface Library<P = Puzzle> {
  puzzles: P[];
  builtins: Builtin[];
}

/** A grid or a line of a board. It has no tokens if it is optional and missing. */
export interface Part {
  name: string;
  rows: number;
  cols: number;
  /** Whether it has a clue for each row or each column, and is no grid. */
  isLine: boolean;
  tokens: string[];
  palette: string[];
}

export interface Canvas {
  rows: number;
  cols: number;
  parts: Part[];
  /** For each cell, whether it has a wall on its right and one below; null if walls mean nothing. */
  walls: [boolean, boolean][] | null;
  isResizable: boolean;
}

export type Edit =
  | { token: { part: number; site: number; token: string } }
  | { wall: { site: number; below: boolean } }
  | { resize: { rows: number; cols: number } };

export interface Reading {
  about: string;
  /** The names that the rules declare. */
  names: string[];
  notes: string[];
  /** The puzzle that reads the board, if that is a URL which these rules do not. */
  reader: string | null;
  text: string | null;
  hasFills: boolean;
  isPlacement: boolean;
  canvas: Canvas | null;
}

export type Status = "certified" | "solved" | "bounded";

export interface Solved {
  answer: string | null;
  status: Status;
  remark: string | null;
  picture: string;
  method: [topic: string, text: string][];
  /** What `solve --json` prints. */
  saved: string | null;
}

export interface Solution {
  answer: string;
  picture: string;
}

/** For each request, what it takes and what it gives. */
export interface Asks {
  library: [object, Library<Puzzle & { picture: string; examples: string[] }>];
  read: [{ work: Work }, Reading];
  solve: [{ work: Work }, Solved];
  unique: [{ work: Work }, { verdict: "one" | "several" | "none"; isProved: boolean; picture: string }];
  forced: [{ work: Work }, { text: string; open: number | null; isProved: boolean; picture: string }];
  all: [{ work: Work; most: number }, { isComplete: boolean; isProved: boolean }];
  generate: [{ work: Work; seed: number }, { text: string }];
  edit: [{ work: Work; edit: Edit }, { text: string }];
}

/** What the engine says while it works. */
export interface News {
  best?: string | null;
  bound?: string | null;
  solution?: Solution;
  /** The message of a panic, after which the engine is of no more use. */
  panic?: string;
}

/** An error as the command prints it, and its place if that is in the rules. */
export interface Complaint {
  text: string;
  place: { line: number; column: number; length: number; message: string } | null;
}

export type Reply<T> = { reply: T } | { error: Complaint };

export interface ToWorker {
  module: WebAssembly.Module;
  request: string;
  input: Uint8Array;
}

export type FromWorker = { news: News } | { crash: "memory" | "fault" } | Reply<unknown>;
