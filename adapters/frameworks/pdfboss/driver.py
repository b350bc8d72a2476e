from extractbench import Request, serve

from pdfboss import Document


def extract(path: str, request: Request) -> str:
    return str(Document(path).extract_markdown(**request.options))


serve(extract)
