// Kreuzberg's WebAssembly binding, on Node.js.

import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { batchExtractBytes, detectMimeFromBytes, extractBytes, getWasmModule, initWasm } from "@kreuzberg/wasm";
import { serve, Unavailable } from "./node/extractbench.mjs";

/** @import { ExtractionConfig } from "@kreuzberg/wasm" */
/** @import { Request, Result } from "./node/extractbench.mjs" */

// The package loads its module by fetching a file: URL, which Node's fetch refuses.
globalThis.fetch = async (/** @type {unknown} */ url) =>
  new Response(await readFile(new URL(String(url))), { headers: { "Content-Type": "application/wasm" } });
await initWasm();

/**
 * @param {Request} request
 * @returns {ExtractionConfig}
 */
function configure({ options }) {
  if (Object.keys(options).length > 0) {
    throw new Unavailable("this driver takes no options; kreuzberg-python does");
  }
  return { outputFormat: "markdown", useCache: false };
}

/**
 * Reads a document, and takes its type from its extension, as the other bindings do.
 * @param {string} path
 * @returns {Promise<{data: Uint8Array, mimeType: string}>}
 */
async function read(path) {
  const data = await readFile(path);
  const mimeType = getWasmModule()?.getMimeFromExtension(extname(path).slice(1)) ?? detectMimeFromBytes(data);
  return { data, mimeType };
}

/**
 * @param {string} path
 * @param {Request} request
 * @returns {Promise<Result>}
 */
async function extract(path, request) {
  const { data, mimeType } = await read(path);
  return { content: (await extractBytes(data, mimeType, configure(request))).content };
}

/**
 * @param {string[]} paths
 * @param {Request} request
 * @returns {Promise<Result[]>}
 */
async function batch(paths, request) {
  const config = configure(request);
  try {
    const results = await batchExtractBytes(await Promise.all(paths.map(read)), config);
    return results.map(({ content }) => ({ content }));
  } catch (failure) {
    // One bad document fails the whole call, so go through them again to tell which.
    const results = await Promise.all(
      paths.map((path) => extract(path, request).catch((error) => ({ error: String(error) }))),
    );
    if (!results.some((result) => "error" in result)) {
      throw failure;
    }
    return results;
  }
}

await serve({ extract, batch });
