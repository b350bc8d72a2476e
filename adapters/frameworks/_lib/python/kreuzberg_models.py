"""Fetches Kreuzberg's models at set-up, and tells the driver which are missing.

Left to itself Kreuzberg downloads a model in the middle of an extraction, and goes
on without it if that fails. Paths and checksums are those that version 4.10 expects.
"""

import argparse
import hashlib
import os
import shutil
import sys
import urllib.request
from pathlib import Path
from typing import NamedTuple

CACHE = Path(os.environ["KREUZBERG_CACHE_DIR"])
LAYOUT = "Kreuzberg/layout-models/resolve/main"
PADDLE = "Kreuzberg/paddleocr-onnx-models/resolve/main/v2"


class File(NamedTuple):
    """A model's file: its place below the cache folder, and its source on Hugging Face."""

    path: str
    source: str
    sha256: str


def paddle(tier: str, detector_sha256: str, recognizer_sha256: str) -> list[File]:
    """Return the files of one tier of PaddleOCR."""
    recognizer = f"rec/unified_{tier}"
    return [
        File(f"paddle-ocr/v2/det/{tier}/model.onnx", f"{PADDLE}/det/{tier}.onnx", detector_sha256),
        File(f"paddle-ocr/v2/{recognizer}/model.onnx", f"{PADDLE}/{recognizer}/model.onnx", recognizer_sha256),
        File(
            f"paddle-ocr/v2/{recognizer}/dict.txt",
            f"{PADDLE}/{recognizer}/dict.txt",
            "74f75c9f414da39d503635e76c6871baf8ab8df3b5a47072d55b9344483086c9",
        ),
        File(
            "paddle-ocr/v2/cls/model.onnx",
            f"{PADDLE}/classifiers/PP-LCNet_x1_0_textline_ori.onnx",
            "1090f9f483a115f904beefe04acc9d28edf0c0b7b08cf0dd8d0ea59a9e0f2735",
        ),
        File(
            "auto-rotate/doc-orientation/model.onnx",
            f"{PADDLE}/classifiers/PP-LCNet_x1_0_doc_ori.onnx",
            "6b742aebce6f0f7f71f747931ac7becfc7c96c51641e14943b291eeb334e7947",
        ),
    ]


WIRED = File(
    "layout/slanet_wired/slanet_wired.onnx",
    f"{PADDLE}/table/SLANeXt_wired.onnx",
    "64990fa026a7e2e2c2d4ad2c810bc9c6992da76d5f91b54771dfc900927ca3d0",
)
WIRELESS = File(
    "layout/slanet_wireless/slanet_wireless.onnx",
    f"{PADDLE}/table/SLANeXt_wireless.onnx",
    "b29ae2b4fe0ff8bbf7efd73fda0951227eb1abaedcaa046ad016191c779b7766",
)

# The layout detector, every value of layout.table_model, and each tier of PaddleOCR.
MODELS: dict[str, list[File]] = {
    "layout": [
        File(
            "layout/rtdetr/model.onnx",
            f"{LAYOUT}/rtdetr/model.onnx",
            "3bf2fb0ee6df87435b7ae47f0f3930ec3dc97ec56fd824acc6d57bc7a6b89ef2",
        )
    ],
    "disabled": [],
    "tatr": [
        File(
            "layout/tatr/tatr.onnx",
            f"{LAYOUT}/tatr/model.onnx",
            "c11f4033da75e9c4d41c403ef356e89caa0a37a7d111b55461e7d5ba856bb6b6",
        )
    ],
    "slanet_plus": [
        File(
            "layout/slanet_plus/slanet_plus.onnx",
            f"{PADDLE}/table/SLANet_plus.onnx",
            "e48a401a4ebcddd47fe3822427db24d867a557324f58e438692f588bbe9231de",
        )
    ],
    "slanet_wired": [WIRED],
    "slanet_wireless": [WIRELESS],
    "slanet_auto": [
        WIRED,
        WIRELESS,
        File(
            "layout/table_classifier/table_cls.onnx",
            f"{PADDLE}/classifiers/PP-LCNet_x1_0_table_cls.onnx",
            "f02bf087e924dadfb109e3b7887d7d56dc961b80e08c64cacf1030f97345b3c3",
        ),
    ],
    "paddle-mobile": paddle(
        "mobile",
        "c8d9b07063420ce5365c74e42532de48238feeeedcdb7a330b195708bc38a93f",
        "bcb195e3463eb9e46ef419b8a01ea4729577de5fd63c64f0a762e43bd64256e7",
    ),
    "paddle-server": paddle(
        "server",
        "d5f46afc7a2b7fe5773c4ce6ff05c9e23631eb5de0f59d7a90404d9c49678f3c",
        "00667becb28bcd49dfbcb8c7724aa8d6e8f01a1444db66e404182431e0fcbc14",
    ),
}


def missing(name: str) -> list[File]:
    """Return the files of a model that are not on disk."""
    return [file for file in MODELS[name] if not (CACHE / file.path).is_file()]


def fetched_mark(embedding: str) -> Path:
    """Return the file whose presence says that an embedding preset's model has loaded once."""
    return CACHE / "embeddings" / f"{embedding}.fetched"


def fetch(file: File) -> None:
    """Download a file, and put it in place only if it is whole."""
    url = f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co')}/{file.source}"
    target = CACHE / file.path
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(".partial")
    try:
        with urllib.request.urlopen(url, timeout=300) as response, partial.open("wb") as out:
            shutil.copyfileobj(response, out)
    except OSError as error:
        sys.exit(f"{url}: {error}")
    with partial.open("rb") as downloaded:
        if hashlib.file_digest(downloaded, "sha256").hexdigest() != file.sha256:
            sys.exit(f"{url}: its checksum is not the one that Kreuzberg expects")
    partial.replace(target)


def fetch_embedding(name: str) -> None:
    """Have Kreuzberg download an embedding preset's model, by using it."""
    import kreuzberg  # only the Python binding's environment has it

    kreuzberg.embed_sync(["set-up"], kreuzberg.EmbeddingConfig(model=kreuzberg.EmbeddingModelType.preset(name)))
    fetched_mark(name).touch()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedding", action="store_true", help="the name is an embedding preset")
    parser.add_argument("name")
    args = parser.parse_args()
    if args.embedding:
        fetch_embedding(args.name)
    else:
        for needed in missing(args.name):
            fetch(needed)
