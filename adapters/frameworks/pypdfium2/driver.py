from extractbench import Request, serve

from pypdfium2 import PdfDocument


def extract(path: str, request: Request) -> str:
    with PdfDocument(path) as pdf:
        return "\n\n".join(page.get_textpage().get_text_bounded(**request.options) for page in pdf)


serve(extract)
