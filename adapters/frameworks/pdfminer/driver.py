from extractbench import Request, serve

from pdfminer.high_level import extract_text


def extract(path: str, request: Request) -> str:
    return str(extract_text(path))


serve(extract)
