// Kreuzberg's Node.js binding.

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { serve, Unavailable } from "./node/extractbench.mjs";
// The package's main entry wraps this module, and drops disableOcr on the way.
import kreuzberg from "./node_modules/@kreuzberg/node/index.js";

/** @import { Request, Result } from "./node/extractbench.mjs" */
/** @import { JsExtractionConfig, JsExtractionResult } from "./node_modules/@kreuzberg/node/index.js" */

// Tesseract would hand poor results on to PaddleOCR, which downloads its models.
kreuzberg.unregisterOcrBackend("paddle-ocr");

/**
 * Refuses a request that Kreuzberg would quietly serve in another way than was asked.
 * @param {Request} request
 */
function check({ languages, options }) {
  if (Object.keys(options).length > 0) {
    throw new Unavailable("this driver takes no options; kreuzberg-python does");
  }
  const missing = languages.find((code) => !existsSync(`${process.env.TESSDATA_PREFIX}/${code}.traineddata`));
  if (missing) {
    throw new Unavailable(`Tesseract has no data for the language ${missing}`);
  }
}

/**
 * Clears the OCR cache, which this binding cannot switch off, and returns the configuration.
 * @param {Request} request
 * @returns {JsExtractionConfig}
 */
function configure(request) {
  check(request);
  const { ocr, forceOcr, languages, batchSize } = request;
  if (ocr) {
    rmSync(join(process.env.KREUZBERG_CACHE_DIR ?? "cache", "ocr"), { recursive: true, force: true });
  }
  return {
    outputFormat: "markdown",
    useCache: false,
    ocr: ocr ? { backend: "tesseract", language: languages.join("+") || "eng" } : undefined,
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
function outcome({ content, mimeType, metadata, ocrElements, images }, { ocr, forceOcr, languages }) {
  if (metadata.error) {
    return { error: metadata.error.message };
  }
  if (languages.some((code) => code !== "eng") && images?.some((image) => image.ocrResult?.content.trim())) {
    throw new Unavailable("this binding reads the pictures inside a document only in English");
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
