"""Checks that an OCR engine can read a request's languages, lest it read them as English."""

import os
from collections.abc import Container

from extractbench import Request, Unavailable

# Tesseract's codes for the languages that RapidOCR lists for PP-OCRv6, where one model reads them all.
PP_OCR_V6 = frozenset(
    "afr aze bos cat ces chi_sim chi_tra cym dan deu eng est eus fil fin fra gle glg hrv hun ind isl ita jpn kmr lat "
    "lav lit ltz mlt mri msa nld nor oci pol por que roh ron slk slv spa sqi srp_latn swa swe tgl tur uzb vie".split()
)


def require_languages(request: Request, known: Container[str]) -> None:
    """Raise Unavailable unless a model that reads the known languages reads all of the request's."""
    if missing := [code for code in request.languages if code not in known]:
        raise Unavailable(f"its OCR model does not read the language {', '.join(missing)}")


def tesseract_languages(request: Request) -> tuple[str, ...]:
    """Return the request's languages, or else English. Raise Unavailable if Tesseract lacks the data of one."""
    folder = os.environ["TESSDATA_PREFIX"]
    for code in request.languages:
        if not os.path.exists(os.path.join(folder, f"{code}.traineddata")):
            raise Unavailable(f"Tesseract has no data for the language {code}; put {code}.traineddata in {folder}")
    return request.languages or ("eng",)
