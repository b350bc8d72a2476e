// Kreuzberg's Node.js binding.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { serve } from "./node/extractbench.mjs";
// The package's main entry wraps this module, and drops disableOcr on the way.
import kreuzberg from "./node_modules/@kreuzberg/node/index.js";

/** @import { Request, Result } from "./node/extractbench.mjs" */
/** @import { JsExtractionConfig, JsExtractionResult } from "./node_modules/@kreuzberg/node/index.js" */

// Tesseract would hand poor results on to PaddleOCR, which downloads its models.
kreuzberg.unregisterOcrBackend("paddle-ocr");

/**
 * Clears the OCR cache, which this binding cannot switch off, and returns the configuration.
 * @param {Request} request
 * @returns {JsExtractionConfig}
 */
function configure({ ocr, forceOcr, batchSize }) {
  if (ocr) {
    rmSync(join(process.env.KREUZBERG_CACHE_DIR ?? "cache", "ocr"), { recursive: true, force: true });
  }
  return {
    outputFormat: "markdown",
    useCache: false,
    ocr: ocr ? { backend: "tesseract", language: "eng" } : undefined,
    disableOcr: !ocr,
    forceOcr,
    maxConcurrentExtractions: batchSize,
  };
}

/**
 * @param {JsExtractionResult} result
 * @param {Request} request
 * @returns {Result}
 */
function outcome({ content, mimeType, metadata, ocrElements, images }, { ocr, forceOcr }) {
  if (metadata.error) {
    return { error: metadata.error.message };
  }
  const read =
    mimeType.startsWith("image/") ||
    (mimeType === "application/pdf" && forceOcr) ||
    Boolean(ocrElements?.length || images?.some((image) => image.ocrResult));
  return { content, _ocr_used: ocr && read };
}

await serve({
  extract: (path, request) => outcome(kreuzberg.extractFileSync(path, null, configure(request)), request),
  batch: async (paths, request) =>
    (await kreuzberg.batchExtractFiles(paths, configure(request))).map((result) => outcome(result, request)),
});
