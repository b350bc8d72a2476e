import os
from functools import cache

from extractbench import Request, serve

from liteparse import LiteParse


@cache
def parser(ocr: bool) -> LiteParse:
    return LiteParse(
        output_format="markdown",
        ocr_enabled=ocr,
        tessdata_path=os.environ["TESSDATA_PREFIX"],
        max_pages=1_000_000,  # by default it stops after 1,000 without a word
        quiet=True,
    )


def extract(path: str, request: Request) -> str:
    return str(parser(request.ocr).parse(path).text)


serve(extract)
