"""Page images for the OCR engines. It needs pypdfium2, Pillow and NumPy."""

from collections.abc import Iterator
from typing import Any

import numpy
from PIL import Image, ImageSequence
from pypdfium2 import PdfDocument

DPI = 300


def page_images(path: str) -> Iterator[Any]:
    """Yield each page of a PDF, or frame of an image, as a BGR array."""
    if path.lower().endswith(".pdf"):
        with PdfDocument(path) as pdf:
            for page in pdf:
                yield _bgr(page.render(scale=DPI / 72).to_pil())
    else:
        with Image.open(path) as image:
            yield from map(_bgr, ImageSequence.Iterator(image))


def _bgr(image: Image.Image) -> Any:
    if image.has_transparency_data:  # or black text would lie on black
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return numpy.ascontiguousarray(numpy.asarray(image.convert("RGB"))[:, :, ::-1])
