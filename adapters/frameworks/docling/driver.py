"""Converts with Docling. With --fetch, it downloads the default pipeline's models."""

import math
import sys
from collections.abc import Iterator
from functools import cache

from extractbench import Request, Result, serve

from docling.datamodel.base_models import ConversionStatus, InputFormat
from docling.datamodel.document import ConversionResult
from docling.datamodel.pipeline_options import NativePdfPipelineOptions, OcrMode, PdfPipelineOptions
from docling.datamodel.settings import settings
from docling.document_converter import DocumentConverter, ImageFormatOption, NativePdfFormatOption, PdfFormatOption


@cache
def converter(native: bool, ocr: bool, force_ocr: bool) -> DocumentConverter:
    if native:
        # The standard pipeline keeps no images either, and Markdown needs none.
        text_only = NativePdfPipelineOptions(generate_page_images=False, generate_picture_images=False)
        return DocumentConverter(format_options={InputFormat.PDF: NativePdfFormatOption(pipeline_options=text_only)})
    options = PdfPipelineOptions(do_ocr=ocr)
    if force_ocr:
        options.ocr_options.mode = OcrMode.FULL_PAGE
    return DocumentConverter(
        format_options={
            InputFormat.PDF: PdfFormatOption(pipeline_options=options),
            InputFormat.IMAGE: ImageFormatOption(pipeline_options=options),
        }
    )


def converter_for(request: Request) -> DocumentConverter:
    return converter(request.options.get("native", False), request.ocr, request.force_ocr)


def markdown(converted: ConversionResult) -> Result:
    return Result(converted.document.export_to_markdown(), ocr_used=not math.isnan(converted.confidence.ocr_score))


def extract(path: str, request: Request) -> Result:
    return markdown(converter_for(request).convert(path))


def batch(paths: list[str], request: Request) -> Iterator[Result | Exception]:
    settings.perf.doc_batch_size = settings.perf.doc_batch_concurrency = request.batch_size
    for converted in converter_for(request).convert_all(paths, raises_on_error=False):
        if converted.status in (ConversionStatus.SUCCESS, ConversionStatus.PARTIAL_SUCCESS):
            yield markdown(converted)
        else:
            yield RuntimeError("; ".join([converted.status.value, *(e.error_message for e in converted.errors)]))


if sys.argv[1:] == ["--fetch"]:
    converter(native=False, ocr=True, force_ocr=False).initialize_pipeline(InputFormat.PDF)
elif __name__ == "__main__":
    serve(extract, batch=batch)
