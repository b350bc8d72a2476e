from extractbench import Request, serve

from extractbench_languages import PP_OCR_V6, require_languages
from mineru.parser import parse


def extract(path: str, request: Request) -> str:
    # It takes no language. Only the higher tiers have a vision model beside PP-OCRv6.
    if request.options.get("tier") in ("flash", "basic"):
        require_languages(request, PP_OCR_V6)
    mode = "ocr" if request.force_ocr else "auto" if request.ocr else "txt"
    result = parse(path, ocr_mode=mode, **request.options)
    return str(result.markdown(image_renderer=lambda block: ""))  # or images come as base64


if __name__ == "__main__":  # its worker processes import this file
    serve(extract)
