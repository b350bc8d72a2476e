from extractbench import Request, serve

from pypdf import PdfReader

# extract_text ignores an argument that it does not know.
OPTIONS = [
    "extraction_mode",
    "space_width",
    "layout_mode_space_vertically",
    "layout_mode_scale_weight",
    "layout_mode_strip_rotated",
    "layout_mode_font_height_weight",
]


def extract(path: str, request: Request) -> str:
    options = request.known_options(OPTIONS)
    return "\n\n".join(page.extract_text(**options) for page in PdfReader(path).pages)


serve(extract)
