from extractbench import Request, serve

from pypdf import PdfReader


def extract(path: str, request: Request) -> str:
    return "\n\n".join(page.extract_text() for page in PdfReader(path).pages)


serve(extract)
