from extractbench import Request, serve

import pymupdf


def extract(path: str, request: Request) -> str:
    with pymupdf.open(path) as document:
        return "\n\n".join(page.get_text() for page in document)


serve(extract)
