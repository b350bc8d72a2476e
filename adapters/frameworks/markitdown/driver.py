from extractbench import Request, serve

from markitdown import MarkItDown

converter = MarkItDown()


def extract(path: str, request: Request) -> str:
    return str(converter.convert_local(path).markdown)


serve(extract)
