"""Memory profiles of Python drivers: who holds what, when a call's memory is highest."""

from __future__ import annotations

import contextlib
import os
import sys
import tracemalloc
import uuid
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, TypeVar

Request = TypeVar("Request")
Reply = TypeVar("Reply")

FRAMES = 64
# A snapshot is slow, so memory must grow by this factor before the next one.
GROWTH = 1.2


def traced(extract: Callable[[str, Request], Reply], folder: str) -> Callable[[str, Request], Reply]:
    """Return extract, with one further call on each document that leaves a profile in folder."""
    seen: set[tuple[str, int]] = set()

    def call(path: str, request: Request) -> Reply:
        document = (os.path.basename(path), os.path.getsize(path))
        if document not in seen:
            seen.add(document)
            _trace_memory(lambda: extract(path, request), Path(folder, f"peak-{uuid.uuid4().hex}"))
        return extract(path, request)

    return call


# The CPU profile leaves out this function by its name, as tracing is slow.
def _trace_memory(work: Callable[[], object], file: Path) -> None:
    codes: set[CodeType] = set()
    peak: list[tracemalloc.Statistic] = []
    enough = 0.0

    def watch(frame: FrameType, event: str, arg: Any) -> None:
        nonlocal peak, enough
        codes.add(frame.f_code)
        if event.endswith("return") and tracemalloc.get_traced_memory()[0] > enough:
            peak = tracemalloc.take_snapshot().statistics("traceback")
            enough = GROWTH * tracemalloc.get_traced_memory()[0]

    with contextlib.suppress(Exception):  # The ordinary call reports it.
        tracemalloc.start(FRAMES)
        sys.setprofile(watch)
        try:
            work()
        finally:
            sys.setprofile(None)
            tracemalloc.stop()
    file.write_text(_folded(peak, codes), encoding="utf-8", errors="replace")


def _folded(peak: list[tracemalloc.Statistic], codes: set[CodeType]) -> str:
    """Return lines of "caller;function BYTES". Tracemalloc knows lines, and the code objects name them."""
    names: dict[tuple[str, int | None], str] = {}
    for code in sorted(codes, key=lambda code: (code.co_name.startswith("<"), -code.co_firstlineno)):
        for _, _, line in code.co_lines():
            names.setdefault((code.co_filename, line), code.co_name)
    sizes: Counter[str] = Counter()
    for held in peak:
        frames = list(held.traceback)
        if frames[-1].filename in (__file__, tracemalloc.__file__):
            continue
        ours = max((i for i, frame in enumerate(frames) if frame.filename == __file__), default=-1)
        stack = [
            f"{names.get((f.filename, f.lineno), '?')} ({os.path.basename(f.filename)})" for f in frames[ours + 1 :]
        ]
        sizes[";".join(stack)] += held.size
    return "".join(f"{stack} {size}\n" for stack, size in sizes.items())
