/** A line that tells a person what has just happened. */

import { fill, find, make } from "./dom.ts";
import { say } from "./labels.ts";

const LINGER = 10_000;
let timer = 0;

/** Shows `text` for a while, perhaps with a way to take that thing back. */
export function notify(text: string, undo?: () => void): void {
  const notice = find("notice");
  const hide = (): void => fill(notice);
  const takeBack = (): void => {
    hide();
    undo?.();
  };
  fill(notice, make("span", {}, text), undo !== undefined && make("button", { onclick: takeBack }, say("undo")));
  clearTimeout(timer);
  timer = window.setTimeout(hide, undo ? 3 * LINGER : LINGER);
}
