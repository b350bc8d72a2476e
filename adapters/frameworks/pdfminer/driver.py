from extractbench import Request, serve

from pdfminer.high_level import extract_text
from pdfminer.layout import LAParams


def extract(path: str, request: Request) -> str:
    return str(extract_text(path, laparams=LAParams(**request.options)))


serve(extract)
