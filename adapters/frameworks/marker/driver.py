from extractbench import Request, serve

from marker.config.crawler import crawler
from marker.converters.pdf import PdfConverter
from marker.models import create_model_dict

# Marker ignores a setting that it does not know.
OPTIONS = crawler.attr_set

models = create_model_dict()


def extract(path: str, request: Request) -> str:
    """Its OCR model takes no language."""
    config = {"disable_ocr": not request.ocr, "force_ocr": request.force_ocr, **request.known_options(OPTIONS)}
    return str(PdfConverter(artifact_dict=models, config=config)(path).markdown)


if __name__ == "__main__":  # its worker processes import this file
    serve(extract)
