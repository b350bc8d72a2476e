from extractbench import Request, serve

from markitdown import MarkItDown

converter = MarkItDown()


def extract(path: str, request: Request) -> str:
    options = request.known_options(["keep_data_uris"])
    return str(converter.convert_local(path, **options).markdown)


serve(extract)
