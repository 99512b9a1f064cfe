/** `node serve.js SITE` serves the page, on the port in `PORT` or else on 8000. */

import { serve } from "./node/server.ts";

const [, address] = await serve(process.argv[2] ?? ".", Number(process.env.PORT ?? 8000));
console.log(`serving ${address}`);
