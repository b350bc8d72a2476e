from extractbench import Request, serve

from pdf_oxide import PdfDocument


def extract(path: str, request: Request) -> str:
    return str(PdfDocument(path).to_markdown_all(**request.options))


serve(extract)
