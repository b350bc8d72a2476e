"""Embeds texts. Given a model and its dimensions as arguments, it downloads that."""

import sys
from collections.abc import Iterable
from functools import cache

from extractbench import Request, Unavailable, serve

from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType


@cache
def model(name: str, dimensions: int) -> TextEmbedding:
    if all(known["model"] != name for known in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            name, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=name), dim=dimensions
        )
    return TextEmbedding(name)


def embed(texts: list[str], request: Request) -> Iterable[Iterable[float]]:
    if "model" not in request.options:
        raise Unavailable("this preset names no model")
    embedder = model(request.options["model"], request.options["dimensions"])
    return [vector.tolist() for vector in embedder.embed(texts, batch_size=request.batch_size)]


if sys.argv[1:]:
    model(sys.argv[1], int(sys.argv[2]))
else:
    serve(embed=embed)
