"""Precompute the results that lessons 10 and 11 use without the novels or the transformer."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

import glove_edu as ge
from glove_edu.transformer import Transformer

SENTENCES = (
    "we sat on the bank of the river",
    "the boat drifted to the muddy bank",
    "fish swim near the bank of the stream",
    "she paid her money into the bank",
    "the bank gave him a large loan",
    "the bank raised its interest rates",
)
INT8_MAX = 127


def _create_study_corpora(directory: Path) -> dict[str, list[ge.Corpus]]:
    """Return the corpora that lesson 10's `study` derives from the novels in ``directory``.

    "whole" is the full corpus, "resamples" are five bootstrap resamples, and "halves" are both
    halves of three random splits.
    """
    corpus = ge.Corpus.from_file(directory, min_count=20).with_phrases()
    documents = list(corpus.documents())
    halves = []
    for seed in range(3):
        np.random.default_rng(seed).shuffle(documents)
        halves.append(ge.Corpus.from_texts(documents[::2], min_count=10))
        halves.append(ge.Corpus.from_texts(documents[1::2], min_count=10))
    resamples = [corpus.resample(random_state=seed) for seed in range(5)]
    return {"whole": [corpus], "resamples": resamples, "halves": halves}


def save_novel_vectors(path: Path, directories: Mapping[str, Path]) -> None:
    """Train on each corpus of lesson 10's study, and save the unit vectors quantized to int8.

    Parameters
    ----------
    path : Path
        The .npz file to write.
    directories : mapping of str to Path
        The directory of each author's novels.
    """
    arrays = {}
    for author, directory in directories.items():
        for kind, corpora in _create_study_corpora(directory).items():
            for index, corpus in enumerate(corpora):
                vectors = ge.GloVe.with_zeros().fit(ge.count_cooccurrences(corpus)).vectors_
                if kind == "halves":
                    vectors = vectors.subset(1500)
                key = f"{author} {kind} {index}"
                arrays[f"{key} words"] = np.array(vectors.words)
                arrays[key] = (INT8_MAX * vectors.unit).round().astype(np.int8)
    np.savez_compressed(path, **arrays)


def save_transformer_results(path: Path, model: Transformer) -> None:
    """Save the arrays of ``model`` that `minilm.StoredResults` reads to the .npz file ``path``.

    They are the token list, int8 embeddings of the frequent Wikipedia words, the weights of head 4
    in layer 0, and the hidden states and attention weights for SENTENCES.
    """
    frequent_words = ge.datasets.wikipedia.load_counts().words
    embeddings = model.table.subset(word for word in frequent_words if word in model.table)
    row_scales = np.abs(embeddings.matrix).max(axis=1, keepdims=True) / INT8_MAX
    head_weights = [np.vstack([matrix, bias]) for matrix, bias in model.head(0, 4)]
    arrays = {
        "tokens": np.frombuffer("\n".join(model.vocabulary).encode(), np.uint8),
        "words": np.array(embeddings.words),
        "table": (embeddings.matrix / row_scales).round().astype(np.int8),
        "scales": row_scales,
        "head 0 4": np.array(head_weights, np.float16),
    }
    for sentence in SENTENCES:
        for attend in True, False:
            tokens, hidden_states, attention_weights = model.read(sentence, attend)
            key = " ".join(tokens) + ("" if attend else ", alone")
            arrays[f"states: {key}"] = hidden_states.astype(np.float16)
            arrays[f"attention: {key}"] = attention_weights.astype(np.float16)
    np.savez_compressed(path, **arrays)
