/** What a person is working on, and how it is kept: in the browser, and in a link. */

import type { Work } from "./protocol.ts";

export interface Session {
  /** The puzzle of the catalogue that the rules began as. */
  puzzle: string;
  rules: string;
  board: string;
  /** A file that stands in for the text, until that is edited. */
  file?: { name: string; bytes: Uint8Array; sheet: string; range: string };
}

/** The most bytes that a link may unpack to. */
const LINK_BYTES = 1 << 20;
const PREFIX = "#work=";

export class TooLarge extends Error {}

export function workOf({ rules, file }: Session): { work: Work; input: Uint8Array | null } {
  return {
    work: { rules, name: file?.name ?? "board", sheet: file?.sheet, range: file?.range },
    input: file?.bytes ?? null,
  };
}

const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

const fromBase64 = (text: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));

function stringify({ file, ...rest }: Session): string {
  return JSON.stringify({ ...rest, file: file && { ...file, bytes: toBase64(file.bytes) } });
}

/** Anybody may have written `json`, so each field is checked. */
function parse(json: string): Session {
  const field = (object: unknown, key: string): string => {
    const value = (object as Record<string, unknown>)[key];
    if (typeof value === "string") return value;
    throw new TypeError(`${key} is no text`);
  };
  const stored = JSON.parse(json) as { file?: unknown };
  const session = { puzzle: field(stored, "puzzle"), rules: field(stored, "rules"), board: field(stored, "board") };
  const { file } = stored;
  if (!file) return session;
  return {
    ...session,
    file: {
      name: field(file, "name"),
      bytes: fromBase64(field(file, "bytes")),
      sheet: field(file, "sheet"),
      range: field(file, "range"),
    },
  };
}

/** A browser may refuse to store anything, or this much. */
export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(`gridproof.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

export function recall(key: string): string | null {
  try {
    return localStorage.getItem(`gridproof.${key}`);
  } catch {
    return null;
  }
}

/** Browsers store about 5 MB for a site. */
export function keep(session: Session): boolean {
  return (session.file?.bytes.length ?? 0) < 4 << 20 && remember("session", stringify(session));
}

export function kept(): Session | null {
  try {
    return parse(recall("session") ?? "");
  } catch {
    return null;
  }
}

export async function toLink(session: Session): Promise<string> {
  const json = (session.file?.bytes.length ?? 0) <= LINK_BYTES && new Blob([stringify(session)]);
  if (!json || json.size > LINK_BYTES) throw new TooLarge();
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
  return new URL(PREFIX + toBase64(new Uint8Array(packed)), location.href).href;
}

/** The session in the fragment of a link, which no server is ever sent. */
export async function fromLink(fragment: string): Promise<Session | null> {
  if (!fragment.startsWith(PREFIX)) return null;
  const packed = new Blob([fromBase64(fragment.slice(PREFIX.length))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const chunks: BlobPart[] = [];
  for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > LINK_BYTES) {
      await reader.cancel();
      throw new TooLarge();
    }
    chunks.push(read.value);
  }
  return parse(await new Blob(chunks).text());
}
