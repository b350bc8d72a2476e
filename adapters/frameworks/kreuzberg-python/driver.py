"""Kreuzberg's Python binding, with its pipelines and embedding models as presets."""

import functools
import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from extractbench import Request, Result, Unavailable, serve

import kreuzberg
import kreuzberg_models as models

PADDLE = ("paddle-ocr", "paddleocr")


def paddle_language(languages: list[str]) -> str:
    """Return the one code that stands for all. Given several or an unknown one, Kreuzberg reads English."""
    foreign = [code for code in languages if code != "eng"] or ["eng"]  # every recogniser reads English too
    recognizers = {models.recognizer(code) for code in foreign}
    if None in recognizers or len(recognizers) > 1:
        raise Unavailable(f"Kreuzberg has no PaddleOCR model that reads {'+'.join(languages)}")
    return foreign[0]


def settings(request: Request) -> dict[str, Any]:
    """Return Kreuzberg's configuration for a request."""
    config = {
        "output_format": "markdown",
        "use_cache": False,
        "disable_ocr": not request.ocr,
        "force_ocr": request.force_ocr,
        "max_concurrent_extractions": request.batch_size,
        **request.options,
    }
    # With an "ocr" key, embedded pictures are read even under disable_ocr.
    ocr = {"backend": "tesseract", "language": "+".join(request.languages) or "eng", **config.pop("ocr", {})}
    if request.ocr:
        config["ocr"] = {
            **ocr,
            # Tesseract heeds only this language, and reads embedded pictures whatever the backend.
            "tesseract_config": {"language": ocr["language"], **ocr.get("tesseract_config", {}), "use_cache": False},
        }
        if ocr["backend"] == "tesseract":
            # The default pipeline has PaddleOCR as a second stage, for poor results.
            config["ocr"]["pipeline"] = {"stages": [{"backend": "tesseract"}]}
        elif ocr["backend"] in PADDLE:
            config["ocr"]["language"] = paddle_language(ocr["language"].split("+"))
        else:
            raise Unavailable(f"unknown OCR backend {ocr['backend']!r}; use tesseract or paddle-ocr")
    if "layout" in config:
        config["pages"] = {"extract_pages": True}  # only pages show that layout detection ran
    return config


def require_models(config: dict[str, Any]) -> None:
    """Refuse a configuration that Kreuzberg would quietly run without its models."""
    names: list[str] = []
    if "layout" in config:
        names += ["layout", config["layout"].get("table_model", "tatr")]
    if ocr := config.get("ocr"):
        for code in ocr["tesseract_config"]["language"].split("+"):
            if not Path(os.environ["TESSDATA_PREFIX"], f"{code}.traineddata").is_file():
                raise Unavailable(f"Tesseract has no data for the language {code}")
        if ocr["backend"] in PADDLE:
            names.append("paddle-" + ocr.get("paddle_ocr_config", {}).get("model_tier", "mobile"))
    for name in names:
        if name not in models.MODELS:
            raise Unavailable(f"unknown model {name!r}; use one of {', '.join(models.MODELS)}")
        if files := models.missing(name):
            raise Unavailable(f"the model {models.CACHE / files[0].path} is missing")


@functools.cache
def load(text: str) -> kreuzberg.ExtractionConfig:
    """Read a configuration from a file, as the binding's constructors lack some keys."""
    require_models(json.loads(text))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "kreuzberg.json")
        file.write_text(text, encoding="utf-8")
        try:
            return kreuzberg.ExtractionConfig.from_file(str(file))
        except ValueError as error:
            reason = str(error).rpartition(f"{file}: ")[2]
            raise Unavailable(f"Kreuzberg refuses the preset's options: {reason}") from error


def outcome(result: kreuzberg.ExtractionResult, request: Request) -> Result | Exception:
    # A batch gives a failure as content. Unlike a real text, it has no metadata.
    if result.content.startswith("Error: ") and not result.metadata:
        return RuntimeError(result.content.removeprefix("Error: "))
    pdf = result.mime_type == "application/pdf"
    laid_out = any(page.get("layout_regions") for page in result.pages or [])
    if pdf and "layout" in request.options and result.content.strip() and not laid_out:
        return RuntimeError("layout detection failed or found nothing, and Kreuzberg went on without it")
    ocr_used = request.ocr and (
        result.mime_type.startswith("image/")
        or (pdf and request.force_ocr)
        or bool(result.ocr_elements)
        or any(image.get("ocr_result") for image in result.images or [])
    )
    return Result(result.content, ocr_used)


def extract(path: str, request: Request) -> Result:
    result = outcome(kreuzberg.extract_file_sync(path, config=load(json.dumps(settings(request)))), request)
    if isinstance(result, Exception):
        raise result
    return result


def batch(paths: list[str], request: Request) -> Iterator[Result | Exception]:
    for result in kreuzberg.batch_extract_files_sync(list(paths), load(json.dumps(settings(request)))):
        yield outcome(result, request)


def embed(texts: list[str], request: Request) -> Iterator[list[float]]:
    name = request.options["embedding"]
    if not models.fetched_mark(name).exists():
        raise Unavailable(f"the model of the embedding preset {name!r} is missing")
    model = kreuzberg.EmbeddingModelType.preset(name)
    yield from kreuzberg.embed_sync(texts, kreuzberg.EmbeddingConfig(model=model, batch_size=request.batch_size))


serve(extract, batch=batch, embed=embed)
