import os

from extractbench import Request, serve

from extractbench_languages import tesseract_languages
from liteparse import LiteParse

DEFAULTS = {
    "output_format": "markdown",
    "max_pages": 1_000_000,  # by default it stops after 1,000 without a word
    "quiet": True,
}


def extract(path: str, request: Request) -> str:
    parser = LiteParse(
        ocr_enabled=request.ocr,
        ocr_language="+".join(tesseract_languages(request)),
        tessdata_path=os.environ["TESSDATA_PREFIX"],
        **DEFAULTS | request.options,
    )
    return str(parser.parse(path).text)


serve(extract)
