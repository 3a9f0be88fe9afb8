"""Word vectors in numpy: text -> co-occurrence counts -> model -> vectors.

The names below are imported lazily, on first use, so that importing the package is instant.
"""

from importlib import import_module
from typing import Any

_DEFINING_MODULES = {
    "Corpus": "text.corpus",
    "Vocabulary": "text.vocabulary",
    "tokenize": "text.tokens",
    "ChineseTokenizer": "text.tokens",
    "Cooccurrences": "counts.matrix",
    "count_cooccurrences": "counts.matrix",
    "ppmi": "counts.matrix",
    "WordVectors": "vectors",
    "Table": "support.tables",
    "LSA": "models.lsa",
    "GloVe": "models.glove.model",
    "Word2Vec": "models.word2vec.model",
    "FastText": "models.fasttext.subwords",
    "FastTextClassifier": "models.fasttext.classifier",
    "TextEmbedder": "embedder",
    "read_labelled": "text.labeled",
}
_SUBMODULES = [
    "course",
    "datasets",
    "evaluate",
    "explain",
    "formats",
    "plots",
    "projection",
    "widgets",
]
__all__ = [*_DEFINING_MODULES, *_SUBMODULES]


def __getattr__(name: str) -> Any:
    if name in _DEFINING_MODULES:
        return getattr(import_module(f"{__name__}.{_DEFINING_MODULES[name]}"), name)
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
