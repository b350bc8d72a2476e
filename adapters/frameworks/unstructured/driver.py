from inspect import signature

from extractbench import Request, serve

from extractbench_languages import require_languages, tesseract_languages
from unstructured.partition.auto import partition
from unstructured.partition.common.lang import PYTESSERACT_LANG_CODES
from unstructured.staging.base import elements_to_md

# partition ignores an argument that it does not know. It hands the further ones on to a format's own function.
OPTIONS = {
    *signature(partition).parameters,
    "include_page_breaks",
    "pdfminer_char_margin",
    "pdfminer_line_margin",
    "pdfminer_line_overlap",
    "pdfminer_word_margin",
} - {"filename", "file", "url", "languages", "ocr_languages", "kwargs"}


def extract(path: str, request: Request) -> str:
    options = request.known_options(OPTIONS)
    if request.force_ocr:
        options["strategy"] = "ocr_only"
    elif not request.ocr:
        options["strategy"] = "fast"  # the only one that never turns to OCR
    if request.languages:
        options["languages"] = list(tesseract_languages(request))
        require_languages(request, PYTESSERACT_LANG_CODES)  # it would read any other as English
    return str(elements_to_md(partition(filename=path, **options)))


serve(extract)
