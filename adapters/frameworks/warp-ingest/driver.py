from extractbench import Request, serve

from extractbench_languages import require_languages
from warp_ingest.ingestor import line_parser
from warp_ingest.ingestor.pdf_ingestor import parse_to_markdown

# Its OCR model is the Chinese and English one of PP-OCRv4.
LANGUAGES = ("chi_sim", "eng")


def extract(path: str, request: Request) -> str:
    require_languages(request, LANGUAGES)
    # These caches are meant to help within a document, and would flatter a repeated one.
    line_parser._cached_word.cache_clear()
    line_parser._cached_bare_line.cache_clear()
    ocr = {"apply_ocr": request.force_ocr, "disable_ocr": not request.ocr}
    return str(parse_to_markdown(path, ocr, **request.options))


if __name__ == "__main__":  # its worker processes import this file
    serve(extract)
