from extractbench import Request, serve

import pdfplumber
from pdfplumber.utils.text import TEXTMAP_KWARGS, WORD_EXTRACTOR_KWARGS

# extract_text ignores an argument that it does not know.
OPTIONS = {*TEXTMAP_KWARGS, *WORD_EXTRACTOR_KWARGS} - {"self"}


def extract(path: str, request: Request) -> str:
    options = request.known_options(OPTIONS)
    texts = []
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            texts.append(page.extract_text(**options))
            page.close()  # or every page's objects stay in memory
    return "\n\n".join(texts)


serve(extract)
