/** The engine as the page sees it: one request at a time, which the next one or `stop` ends. */

import type { Asks, Complaint, FromWorker, News, ToWorker } from "./protocol.ts";

/** Why a request has no reply. */
export class Failure extends Error {
  constructor(readonly reason: Complaint | "stopped" | "replaced" | "memory" | "fault") {
    super(typeof reason === "string" ? reason : reason.text);
  }
}

// Not `compileStreaming`, which needs a server that knows the type of the file.
const compiled = fetch("engine.wasm")
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

export class Engine {
  #worker = new Worker("worker.js", { type: "module" });
  #abort: ((failure: Failure) => void) | null = null;

  ask<K extends keyof Asks>(
    ask: K,
    request: Asks[K][0],
    input: Uint8Array,
    hear?: (news: News) => void,
  ): Promise<Asks[K][1]> {
    this.stop("replaced");
    return new Promise((resolve, reject) => {
      const worker = this.#worker;
      this.#abort = reject;
      worker.onerror = () => this.stop("fault");
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if ("news" in data) return hear?.(data.news);
        if ("crash" in data) return this.stop(data.crash);
        this.#abort = null;
        if ("error" in data) reject(new Failure(data.error));
        else resolve(data.reply as Asks[K][1]);
      };
      const send = (module: WebAssembly.Module): void =>
        worker.postMessage({ module, request: JSON.stringify({ ask, ...request }), input } satisfies ToWorker);
      compiled.then(send, () => this.stop("fault"));
    });
  }

  /** Ends the request in hand. A worker that is busy hears nothing, so it is replaced, and its memory freed. */
  stop(reason: Extract<Failure["reason"], string> = "stopped"): void {
    if (!this.#abort) return;
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    this.#worker = new Worker("worker.js", { type: "module" });
    this.#abort(new Failure(reason));
    this.#abort = null;
  }
}
