from typing import Any

from extractbench import Request, Result, serve

import pymupdf4llm
from pymupdf4llm.ocr import tesseract_api


def extract(path: str, request: Request) -> Result:
    layout = request.options.get("layout", True)
    pymupdf4llm.use_layout(layout)
    if not layout:
        return Result(pymupdf4llm.to_markdown(path), ocr_used=False)
    pages_read = 0

    def counted_ocr(*args: Any, **kwargs: Any) -> None:
        nonlocal pages_read
        pages_read += 1
        tesseract_api.exec_ocr(*args, **kwargs)

    text = pymupdf4llm.to_markdown(path, use_ocr=request.ocr, force_ocr=request.force_ocr, ocr_function=counted_ocr)
    return Result(text, ocr_used=pages_read > 0)


serve(extract)
