/** Runs the engine, away from the page. */

import init, { reply } from "../generated/engine.js";
import type { FromWorker, News, Reply, ToWorker } from "./protocol.ts";

/** Progress is passed on at most this often, in milliseconds. */
const PULSE = 100;

const post = (message: FromWorker): void => postMessage(message);
let [hasPanicked, lastPulse] = [false, 0];

Object.assign(globalThis, {
  gridproofNews(json: string): void {
    const news = JSON.parse(json) as News;
    hasPanicked ||= news.panic !== undefined && !news.panic.includes("capacity overflow");
    if (news.solution || news.panic || performance.now() > lastPulse + PULSE) {
      lastPulse = performance.now();
      post({ news });
    }
  },
});

onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    await init({ module_or_path: data.module });
    post(JSON.parse(reply(data.request, data.input)) as Reply<unknown>);
  } catch {
    post({ crash: hasPanicked ? "fault" : "memory" });
  }
};
