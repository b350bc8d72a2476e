from extractbench import Request, serve

import pymupdf

TEXT_BLOCK = 0


def extract(path: str, request: Request) -> str:
    options = request.known_options(["mode", "sort", "flags"])
    mode = options.pop("mode", "text")
    with pymupdf.open(path) as document:
        if mode == "text":
            return "\n\n".join(page.get_text(**options) for page in document)
        if mode == "blocks":
            blocks = (block for page in document for block in page.get_text("blocks", **options))
            return "\n".join(text for *_, text, _, kind in blocks if kind == TEXT_BLOCK)
        if mode == "markdown":
            request.known_options(["mode"])
            return str(document.to_markdown(use_ocr=False))
    raise ValueError(f"unknown mode {mode!r}; use text, blocks or markdown")


serve(extract)
