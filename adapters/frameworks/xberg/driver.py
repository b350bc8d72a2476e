"""Xberg, the successor of Kreuzberg, through its Python binding."""

import asyncio
from collections.abc import Iterator

from extractbench import Request, Result, serve

import xberg
from extractbench_languages import tesseract_languages

runner = asyncio.Runner()

# Tesseract would otherwise hand poor results on to PaddleOCR, which downloads its models.
xberg.unregister_ocr_backend("paddle-ocr")


def configure(request: Request) -> xberg.ExtractionConfig:
    languages = list(tesseract_languages(request))
    tesseract = xberg.TesseractConfig(language=languages, use_cache=False)
    return xberg.ExtractionConfig(
        use_cache=False,
        ocr=xberg.OcrConfig(language=languages, tesseract_config=tesseract) if request.ocr else None,
        disable_ocr=not request.ocr,
        force_ocr=request.force_ocr,
        max_concurrent_extractions=request.batch_size,
        extraction_timeout_secs=None,  # the suite's deadline is the same for everyone
        **{"output_format": "markdown", **request.options},
    )


def outcomes(answer: xberg.ExtractionResult, count: int) -> Iterator[Result | Exception]:
    """Merge the documents and the errors, which come apart, into the order of the inputs."""
    errors = {error.index: error.message for error in answer.errors}
    if len(answer.results) + len(errors) != count:
        raise RuntimeError(f"{count} documents gave {len(answer.results)} results and {len(errors)} errors")
    documents = iter(answer.results)
    for index in range(count):
        if index in errors:
            yield RuntimeError(errors[index])
            continue
        document = next(documents)
        ocr_used = document.extraction_method in (xberg.ExtractionMethod.OCR, xberg.ExtractionMethod.MIXED)
        yield Result(document.content, ocr_used or any(image.ocr_result for image in document.images or []))


def extract(path: str, request: Request) -> Result:
    (result,) = outcomes(runner.run(xberg.extract(xberg.ExtractInput(uri=path), configure(request))), 1)
    if isinstance(result, Exception):
        raise result
    return result


def batch(paths: list[str], request: Request) -> Iterator[Result | Exception]:
    inputs = [xberg.ExtractInput(uri=path) for path in paths]
    return outcomes(runner.run(xberg.extract_batch(inputs, configure(request))), len(paths))


serve(extract, batch=batch)
