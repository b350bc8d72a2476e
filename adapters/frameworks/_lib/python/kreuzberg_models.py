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
PADDLE_V1 = "Kreuzberg/paddleocr-onnx-models/resolve/main"
PADDLE = f"{PADDLE_V1}/v2"


class File(NamedTuple):
    """A model's file: its place below the cache folder, and its source on Hugging Face."""

    path: str
    source: str
    sha256: str


class Script(NamedTuple):
    """A PaddleOCR recogniser for one script, and Tesseract's codes of the languages that Kreuzberg gives to it."""

    languages: str
    model_sha256: str
    dictionary_sha256: str


# A tier's own recogniser reads these languages. Both tiers share those of the other scripts.
TIER_LANGUAGES = "chi_sim chi_tra eng jpn"
SCRIPTS = {
    "latin": Script(
        "ces dan deu fin fra hrv hun ind ita msa nld nor pol por ron slk spa swe tur vie",
        "614ffc2d6d3902d360fad7f1b0dd455ee45e877069d14c4e51a99dc4ef144409",
        "6230982f2773c40b10dc12a3346947a1a771f9be03fd891b294a023357378005",
    ),
    "korean": Script(
        "kor",
        "322f140154c820fcb83c3d24cfe42c9ec70dd1a1834163306a7338136e4f1eaa",
        "086835d8f64802da9214d24e7aea3fda477a72d2df4716e9769117ca081059bb",
    ),
    "eslav": Script(
        "bel rus ukr",
        "dc6bf0e855247decce214ba6dae5bc135fa0ad725a5918a7fcfb59fad6c9cdee",
        "71e693f3f04afcd137ec0ce3bdc6732468f784f7f35168b9850e6ffe628a21c3",
    ),
    "thai": Script(
        "tha",
        "2b6e56b1872200349e227574c25aeb0e0f9af9b8356e9ff5f75ac543a535669a",
        "40708ca7e0b6222320a5ba690201b77a6b39633273e3fd19e209613d18595d59",
    ),
    "greek": Script(
        "ell",
        "13373f736dbb229e96945fc41c2573403d91503b0775c7b7294839e0c5f3a7a3",
        "c361caeae4e2b0e27a453390d65ca27be64fa04d4a6eddd79d91a8a6053141de",
    ),
    "arabic": Script(
        "ara fas urd",
        "5b62055fc6209fa3bb247a9a2a7a9d5100c30868bad8a2fa49ed062f64b83021",
        "7f92f7dbb9b75a4787a83bfb4f6d14a8ab515525130c9d40a9036f61cf6999e9",
    ),
    "devanagari": Script(
        "hin mar nep san",
        "2e895a63a7e08932c8b7b65d8bdb87f96b6f075a80c329ab98298ea0915ebf85",
        "09c7440bfc5477e5c41052304b6b185aff8c4a5e8b2b4c23c1c706f6fe1ee9fc",
    ),
    "tamil": Script(
        "tam",
        "1d3dd137f72273e13b03ad30c7abc55494d6aa723b441c21122479c0622105e0",
        "85b541352ae18dc6ba6d47152d8bf8adff6b0266e605d2eef2990c1bf466117b",
    ),
    "telugu": Script(
        "tel",
        "9ba6b6cd4f028f4e5eaa7e29c428b5ea52bd399c02844cddc5d412f139cf7793",
        "42f83f5d3fdb50778e4fa5b66c58d99a59ab7792151c5e74f34b8ffd7b61c9d6",
    ),
}


def recognizer(language: str) -> str | None:
    """Return the name of PaddleOCR's recogniser for a language, if Kreuzberg has one."""
    if language in TIER_LANGUAGES.split():
        return "unified"
    return next((name for name, script in SCRIPTS.items() if language in script.languages.split()), None)


def paddle(tier: str, detector_sha256: str, recognizer_sha256: str) -> list[File]:
    """Return the files of one tier of PaddleOCR."""
    unified = f"rec/unified_{tier}"
    return [
        *(
            File(f"paddle-ocr/rec/{name}/{file}", f"{PADDLE_V1}/rec/{name}/{file}", sha256)
            for name, script in SCRIPTS.items()
            for file, sha256 in [("model.onnx", script.model_sha256), ("dict.txt", script.dictionary_sha256)]
        ),
        File(f"paddle-ocr/v2/det/{tier}/model.onnx", f"{PADDLE}/det/{tier}.onnx", detector_sha256),
        File(f"paddle-ocr/v2/{unified}/model.onnx", f"{PADDLE}/{unified}/model.onnx", recognizer_sha256),
        File(
            f"paddle-ocr/v2/{unified}/dict.txt",
            f"{PADDLE}/{unified}/dict.txt",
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
