from extractbench import Request, Result, serve

from extractbench_pages import page_images
from rapidocr import RapidOCR

engine = RapidOCR()


def extract(path: str, request: Request) -> Result:
    return Result("\n\n".join("\n".join(engine(page).txts or ()) for page in page_images(path)), ocr_used=True)


serve(extract)
