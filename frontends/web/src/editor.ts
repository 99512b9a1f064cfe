/** The editor of the rules. */

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import type { Builtin, Complaint } from "./protocol.ts";

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--key)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.atom], color: "var(--number)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

export class Editor {
  /** The names that the rules declare, which are completed before the built-ins. */
  names: string[] = [];
  readonly #view: EditorView;

  constructor(parent: HTMLElement, builtins: Builtin[], onType: (rules: string) => void) {
    const options = builtins
      .filter(({ name }) => /^[a-z]/.test(name))
      .map(({ name, usage, doc }) => ({
        label: name,
        detail: usage.slice(name.length),
        info: doc.replaceAll("`", ""),
      }));
    const complete: CompletionSource = (context) => {
      const word = context.matchBefore(/[A-Za-z_]\w*/);
      // Expressions stand in strings, and so after a quote on their line.
      const isInString = context.matchBefore(/["'].*/) !== null;
      if (!context.explicit && !(word && isInString)) return null;
      const own = this.names.map((label) => ({ label, boost: 1 }));
      return { from: word?.from ?? context.pos, options: [...own, ...options], validFor: /^\w*$/ };
    };
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      bracketMatching(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      StreamLanguage.define(toml),
      syntaxHighlighting(colours),
      autocompletion({ override: [complete], icons: false }),
      EditorView.contentAttributes.of({ "aria-labelledby": "rules-title" }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((own) => own.isUserEvent("load"))) onType(state.doc.toString());
      }),
    ];
    this.#view = new EditorView({ parent, extensions });
  }

  show(rules: string): void {
    const { doc } = this.#view.state;
    if (doc.toString() !== rules)
      this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: rules }, userEvent: "load" });
  }

  /** Marks the place of an error, or takes the mark away. */
  mark(place: Complaint["place"]): void {
    const { state } = this.#view;
    const diagnostics = (place ? [place] : []).map(({ line, column, length, message }) => {
      const { from, text } = state.doc.line(Math.min(line, state.doc.lines));
      // The engine counts characters, and the editor halves of some.
      const after = (count: number): number => from + Array.from(text).slice(0, count).join("").length;
      return {
        from: after(column - 1),
        to: after(column - 1 + Math.max(length, 1)),
        severity: "error" as const,
        message,
      };
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }
}
