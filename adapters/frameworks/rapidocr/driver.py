from extractbench import Request, Result, serve

from extractbench_languages import PP_OCR_V6, require_languages
from extractbench_pages import page_images
from rapidocr import RapidOCR

engine = RapidOCR()


def extract(path: str, request: Request) -> Result:
    require_languages(request, PP_OCR_V6)
    options = request.known_options(["markdown", "use_cls", "text_score", "box_thresh", "unclip_ratio"])
    markdown = options.pop("markdown", False)
    found = (engine(page, **options) for page in page_images(path))
    # The Markdown of a blank page would be a notice, in Chinese, that it has no text.
    pages = (page.to_markdown() if markdown else "\n".join(page.txts) for page in found if page.txts)
    return Result("\n\n".join(pages), ocr_used=True)


serve(extract)
