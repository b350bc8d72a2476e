from inspect import getfullargspec
from typing import Any

from extractbench import Request, Result, serve

import pymupdf4llm
from extractbench_languages import tesseract_languages
from pymupdf4llm.helpers import pymupdf_rag
from pymupdf4llm.ocr import tesseract_api

# to_markdown hands its arguments to one of these, which ignore those that they do not know.
WITH_LAYOUT = ["layout", "table_output", *getfullargspec(pymupdf4llm._layout_to_markdown).kwonlyargs]
WITHOUT_LAYOUT = ["layout", *getfullargspec(pymupdf_rag.to_markdown).kwonlyargs]


def extract(path: str, request: Request) -> Result:
    layout = request.options.get("layout", True)
    options = request.known_options(WITH_LAYOUT if layout else WITHOUT_LAYOUT)
    options.pop("layout", None)
    pymupdf4llm.use_layout(layout)
    if not layout:
        return Result(pymupdf4llm.to_markdown(path, **options), ocr_used=False)
    pages_read = 0

    def counted_ocr(*args: Any, **kwargs: Any) -> None:
        nonlocal pages_read
        pages_read += 1
        tesseract_api.exec_ocr(*args, **kwargs)

    text = pymupdf4llm.to_markdown(
        path,
        use_ocr=request.ocr,
        force_ocr=request.force_ocr,
        ocr_language="+".join(tesseract_languages(request)),
        ocr_function=counted_ocr,
        **options,
    )
    return Result(text, ocr_used=pages_read > 0)


serve(extract)
