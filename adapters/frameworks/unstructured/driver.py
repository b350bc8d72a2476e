from extractbench import Request, serve

from unstructured.partition.auto import partition
from unstructured.staging.base import elements_to_md


def extract(path: str, request: Request) -> str:
    strategy = request.options["strategy"]
    if request.force_ocr:
        strategy = "ocr_only"
    elif not request.ocr:
        strategy = "fast"  # the only one that never turns to OCR
    return str(elements_to_md(partition(filename=path, strategy=strategy)))


serve(extract)
