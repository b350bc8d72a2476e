from extractbench import Request, serve

import pdfplumber


def extract(path: str, request: Request) -> str:
    texts = []
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            texts.append(page.extract_text())
            page.close()  # or every page's objects stay in memory
    return "\n\n".join(texts)


serve(extract)
