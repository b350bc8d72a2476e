"""The driver loop for Python. Import it before any library that prints.

A whole driver is::

    from extractbench import Request, serve
    import mylibrary

    def extract(path: str, request: Request) -> str:
        return mylibrary.read(path)

    serve(extract)
"""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

# Replies get a descriptor of their own, and all that libraries print, from Python
# or from C, goes to stderr. Nor can a library's child process eat a request.
_requests = os.fdopen(os.dup(0), "rb")
_replies = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
with open(os.devnull, "rb") as _nothing:
    os.dup2(_nothing.fileno(), 0)


class Request(NamedTuple):
    """How to extract: `ocr` allows OCR, and `force_ocr` asks for it on every page.

    `languages` holds Tesseract's codes, such as ("deu", "eng"), and is empty where none is known.
    """

    ocr: bool
    force_ocr: bool
    options: dict[str, Any]
    batch_size: int
    languages: tuple[str, ...] = ()

    def known_options(self, names: Collection[str]) -> dict[str, Any]:
        """Return a copy of the options, and refuse any that is not in `names`."""
        for name in self.options:
            if name not in names:
                raise ValueError(f"unknown option {name!r}; the options are: {', '.join(sorted(names)) or 'none'}")
        return dict(self.options)


class Result(NamedTuple):
    """A document's text, from a driver that knows whether OCR ran."""

    content: str
    ocr_used: bool


class Unavailable(Exception):
    """The preset cannot run here, as when its model is missing."""


def serve(
    extract: Callable[[str, Request], str | Result] | None = None,
    *,
    batch: Callable[[list[str], Request], Iterable[str | Result | Exception]] | None = None,
    embed: Callable[[list[str], Request], Iterable[Iterable[float]]] | None = None,
) -> None:
    """Answer requests until the input ends.

    `batch` gives an item per path, in order: the exception where one failed.
    """
    if extract and (profiles := os.environ.get("EXTRACTBENCH_PROFILE_DIR")):
        from extractbench_memory import traced

        extract = traced(extract, profiles)

    def answer(message: dict[str, Any]) -> dict[str, Any]:
        force = bool(message.get("force_ocr"))
        request = Request(
            ocr=force or bool(message.get("ocr")),
            force_ocr=force,
            options=message.get("options") or {},
            batch_size=message.get("batch_size") or 1,
            languages=tuple(message.get("languages") or ()),
        )
        if "texts" in message and embed:
            return {"vectors": [list(map(float, vector)) for vector in embed(message["texts"], request)]}
        if "paths" in message and batch:
            return {"results": [_encode(item) for item in batch(message["paths"], request)]}
        if "path" in message and extract:
            return _encode(extract(message["path"], request))
        raise NotImplementedError("the driver does not answer this kind of request")

    _send("READY")
    for line in _requests:
        message = json.loads(line)
        start = time.perf_counter()
        try:
            reply = answer(message)
        except Unavailable as reason:
            reply = {"unavailable": str(reason)}
        except KeyboardInterrupt:
            return
        except BaseException as error:  # a Rust panic is no Exception
            reply = _encode(error)
        reply.update(id=message.get("id"), _extraction_time_ms=(time.perf_counter() - start) * 1000)
        _send(json.dumps(reply, ensure_ascii=False))


def _encode(item: str | Result | BaseException) -> dict[str, Any]:
    if isinstance(item, BaseException):
        return {"error": f"{type(item).__name__}: {item}"}
    if isinstance(item, Result):
        return {"content": item.content, "_ocr_used": item.ocr_used}
    if isinstance(item, str):
        return {"content": item}
    return {"error": f"the driver returned {type(item).__name__}, not text"}


def _send(line: str) -> None:
    sys.stdout.flush()
    _replies.write(line.encode(errors="replace") + b"\n")
    _replies.flush()
