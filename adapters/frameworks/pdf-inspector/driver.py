from extractbench import Request, serve

from pdf_inspector import process_pdf


def extract(path: str, request: Request) -> str:
    return process_pdf(path, **request.options).markdown or ""  # it has none for a scan


serve(extract)
