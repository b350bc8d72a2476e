"""Reads pages with PaddleOCR. Its arguments are the folders of the two models."""

import sys

from extractbench import Request, Result, serve

from extractbench_languages import PP_OCR_V6, require_languages
from extractbench_pages import page_images
from paddleocr import PaddleOCR

# As in its quick start: detection and recognition, and no further stage.
engine = PaddleOCR(
    text_detection_model_dir=sys.argv[1],
    text_recognition_model_dir=sys.argv[2],
    use_doc_orientation_classify=False,
    use_doc_unwarping=False,
    use_textline_orientation=False,
)


def extract(path: str, request: Request) -> Result:
    require_languages(request, PP_OCR_V6)
    pages = (found for image in page_images(path) for found in engine.predict(image, **request.options))
    return Result("\n\n".join("\n".join(page["rec_texts"]) for page in pages), ocr_used=True)


serve(extract)
