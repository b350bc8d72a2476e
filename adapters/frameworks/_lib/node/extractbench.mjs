// The driver loop for JavaScript. A whole driver is:
//
//   import { serve } from "./node/extractbench.mjs";
//   import { read } from "mylibrary";
//
//   await serve({ extract: async (path) => ({ content: await read(path) }) });

import { createInterface } from "node:readline";

/**
 * How to extract.
 * @typedef {object} Request
 * @property {boolean} ocr OCR is allowed.
 * @property {boolean} forceOcr OCR is asked for on every page.
 * @property {string[]} languages Tesseract's codes of the OCR languages, or none where none is known.
 * @property {Record<string, unknown>} options The preset's options.
 * @property {number} batchSize How many documents of a batch may be read at once.
 */

/**
 * A document's content or its error. Set `_ocr_used` if the library tells whether OCR ran.
 * @typedef {{content: string, _ocr_used?: boolean} | {error: string}} Result
 */

/**
 * @typedef {object} Driver
 * @property {(path: string, request: Request) => Result | Promise<Result>} extract
 * @property {(paths: string[], request: Request) => Promise<Result[]>} [batch] Gives a result per path, in order.
 */

/** The request cannot be served here, as when a language's data is missing. */
export class Unavailable extends Error {}

/**
 * Answers requests until the input ends.
 * @param {Driver} driver
 * @returns {Promise<never>}
 */
export async function serve(driver) {
  console.log("READY");
  console.log = console.info = console.debug = console.error; // what libraries print stays out of the replies
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    const start = performance.now();
    const reply = await answer(driver, message).catch((error) =>
      error instanceof Unavailable ? { unavailable: error.message } : { error: String(error) },
    );
    const text = JSON.stringify({ id: message.id, ...reply, _extraction_time_ms: performance.now() - start });
    await new Promise((written) => process.stdout.write(`${text}\n`, written));
  }
  process.exit(0);
}

/**
 * @param {Driver} driver
 * @param {{path?: string, paths?: string[], ocr?: boolean, force_ocr?: boolean, languages?: string[], options?: Request["options"], batch_size?: number}} message
 * @returns {Promise<Result | {results: Result[]}>}
 */
async function answer({ extract, batch }, message) {
  const request = {
    ocr: Boolean(message.ocr || message.force_ocr),
    forceOcr: Boolean(message.force_ocr),
    languages: message.languages ?? [],
    options: message.options ?? {},
    batchSize: message.batch_size || 1,
  };
  if (message.paths && batch) {
    return { results: await batch(message.paths, request) };
  }
  if (message.path) {
    return extract(message.path, request);
  }
  throw new Error("the driver does not answer this kind of request");
}
