"""Inference for a BERT-style transformer encoder in numpy, and its WordPiece tokenizer (lesson 11).

H = layer_norm(token embeddings + position embeddings + token type embedding)
then, in each layer:
    H = layer_norm(H + self_attention(H))
    H = layer_norm(H + feed_forward(H))
"""

import unicodedata
from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np
import regex
from scipy.special import erf, softmax

from glove_edu.support.validation import check_integer
from glove_edu.text.vocabulary import Vocabulary
from glove_edu.vectors import WordVectors

LAYER_COUNT = 6
HEAD_COUNT = 12
MAX_TOKENS = 512
_MAX_WORD_LENGTH = 100  # characters; a longer word becomes [UNK]
_LAYER_NORM_EPSILON = 1e-12

# BERT treats each punctuation mark, and each character in these CJK ranges, as a separate word.
_CJK = r"\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002ceaf"
_SINGLE_CHARACTER_WORDS = rf"\p{{P}}!-/:-@\[-`{{-~{_CJK}"
_WORD = regex.compile(rf"[{_SINGLE_CHARACTER_WORDS}]|[^\s{_SINGLE_CHARACTER_WORDS}]+")
# Accents, and control, format and private-use characters.
_IGNORED_CHARACTER = regex.compile(r"(?![\t\n\r])[\p{Mn}\p{Cc}\p{Cf}\p{Co}\ufffd]")
_SPECIAL_TOKEN = regex.compile(r"(\[(?:CLS|SEP|MASK|PAD|UNK)\])")


def split_into_wordpieces(word: str, vocabulary: Container[str]) -> list[str]:
    """Split ``word`` into tokens of ``vocabulary``, by WordPiece's greedy longest match.

    Every piece but the first has the prefix ##. A word that cannot be split gives ["[UNK]"].

    >>> split_into_wordpieces("unfreeze", {"un", "u", "##free", "##ze"})
    ['un', '##free', '##ze']
    """
    pieces: list[str] = []
    remainder = word
    while remainder:
        prefix = "##" if pieces else ""
        for length in range(len(remainder), 0, -1):
            piece = prefix + remainder[:length]
            if piece in vocabulary:
                break
        else:
            return ["[UNK]"]
        pieces.append(piece)
        remainder = remainder[length:]
    return pieces


def _normalize_text(text: str) -> str:
    """Return ``text`` in lowercase, without accents or control characters, as uncased BERT does."""
    lowercase = "".join(map(str.lower, text))  # per character, so that a final Σ also becomes σ
    return _IGNORED_CHARACTER.sub("", unicodedata.normalize("NFD", lowercase))


def tokenize_wordpiece(text: str, vocabulary: Container[str]) -> list[str]:
    """Split ``text`` into tokens of ``vocabulary``, between [CLS] and [SEP], as uncased BERT does.

    Special tokens in the text, such as [MASK], stay whole.
    """
    tokens = ["[CLS]"]
    for segment in _SPECIAL_TOKEN.split(text):
        if _SPECIAL_TOKEN.fullmatch(segment):
            tokens.append(segment)
            continue
        for word in _WORD.findall(_normalize_text(segment)):
            if len(word) > _MAX_WORD_LENGTH:
                tokens.append("[UNK]")
            else:
                tokens += split_into_wordpieces(word, vocabulary)
    return [*tokens, "[SEP]"]


class TransformerOutput(NamedTuple):
    """The result of a forward pass over one text.

    Attributes
    ----------
    tokens : list of str
    states : ndarray of shape (n_layers + 1, n_tokens, dim)
        The hidden states: the input embeddings, and the output of each layer.
    attention : ndarray of shape (n_layers, n_heads, n_tokens, n_tokens)
        The attention weights. Each row sums to 1.
    """

    tokens: list[str]
    states: np.ndarray
    attention: np.ndarray


class Transformer:
    """A pretrained encoder with the architecture of all-MiniLM-L6-v2. It cannot be trained.

    Parameters
    ----------
    tokens : list of str
        The WordPiece vocabulary, in the order of the embedding matrix.
    weights : mapping of str to ndarray
        The parameters, by their names in a Hugging Face BERT checkpoint.

    Attributes
    ----------
    table : WordVectors
        The static token embeddings.
    """

    def __init__(self, tokens: list[str], weights: Mapping[str, np.ndarray]) -> None:
        self.vocabulary = Vocabulary(tokens)
        self.weights = weights
        self.table = WordVectors(self.vocabulary, weights["embeddings.word_embeddings.weight"])

    def split(self, text: str) -> list[str]:
        """Return the WordPiece tokens of ``text``, between [CLS] and [SEP]."""
        return tokenize_wordpiece(text, self.vocabulary)

    def read(self, text: str, attend: bool = True) -> TransformerOutput:
        """Run a forward pass.

        Parameters
        ----------
        text : str
        attend : bool
            If False, each token attends only to itself, which ablates the context.

        Returns
        -------
        TransformerOutput

        Raises
        ------
        ValueError
            If ``text`` has more than MAX_TOKENS tokens.
        """
        tokens = self.split(text)
        if len(tokens) > MAX_TOKENS:
            raise ValueError(
                f"text has {len(tokens):,} tokens, but the limit is {MAX_TOKENS}. Shorten it."
            )
        H = self._embed_tokens(tokens)
        states = [H]
        attention = []
        for layer_index in range(LAYER_COUNT):
            H, attention_weights = self.layer(f"encoder.layer.{layer_index}", H, attend)
            states.append(H)
            attention.append(attention_weights)
        return TransformerOutput(tokens, np.array(states), np.array(attention))

    def _embed_tokens(self, tokens: list[str]) -> np.ndarray:
        """Return the input of the first layer, of shape (n_tokens, dim)."""
        H = self.table.matrix[self.vocabulary.get_indices(tokens)]
        H = H + self.weights["embeddings.position_embeddings.weight"][: len(tokens)]
        H = H + self.weights["embeddings.token_type_embeddings.weight"][0]
        return self._apply_layer_norm("embeddings", H)

    def layer(self, name: str, H: np.ndarray, attend: bool) -> tuple[np.ndarray, np.ndarray]:
        """Apply the encoder layer ``name`` to the hidden states H, of shape (n_tokens, dim).

        Return the new H, and the attention weights, of shape (n_heads, n_tokens, n_tokens).
        """
        # Multi-head self-attention
        attention_output, attention = self.apply_self_attention(f"{name}.attention", H, attend)
        H = H + attention_output
        H = self._apply_layer_norm(f"{name}.attention.output", H)

        # Feed-forward network
        hidden = self._apply_linear(f"{name}.intermediate.dense", H)
        hidden *= (1 + erf(hidden / 2**0.5)) / 2  # GELU: negative values become nearly 0
        H = H + self._apply_linear(f"{name}.output.dense", hidden)
        return self._apply_layer_norm(f"{name}.output", H), attention

    def apply_self_attention(
        self, name: str, H: np.ndarray, attend: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the output and the weights of multi-head scaled dot-product self-attention."""
        queries = self._project_to_heads(f"{name}.self.query", H)
        keys = self._project_to_heads(f"{name}.self.key", H)
        values = self._project_to_heads(f"{name}.self.value", H)
        attention = softmax(queries @ keys.mT / keys.shape[-1] ** 0.5, axis=-1)
        if not attend:
            attention[:] = np.eye(len(H))  # each token attends only to itself
        head_outputs = (attention @ values).swapaxes(0, 1).reshape(H.shape)
        return self._apply_linear(f"{name}.output.dense", head_outputs), attention

    def _project_to_heads(self, name: str, H: np.ndarray) -> np.ndarray:
        """Apply the linear layer ``name``, and split the result: (n_heads, n_tokens, head_dim)."""
        return self._apply_linear(name, H).reshape(len(H), HEAD_COUNT, -1).swapaxes(0, 1)

    def _apply_linear(self, name: str, H: np.ndarray) -> np.ndarray:
        """Return H @ W.T + b, with the weight and bias of the linear layer ``name``."""
        return H @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _apply_layer_norm(self, name: str, H: np.ndarray) -> np.ndarray:
        """Standardize each row of H, and apply the learned scale and shift of module ``name``."""
        standard_deviations = np.sqrt(H.var(axis=1, keepdims=True) + _LAYER_NORM_EPSILON)
        H = (H - H.mean(axis=1, keepdims=True)) / standard_deviations
        return H * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]

    def head(self, layer: int, head: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """Return the query, key and value projections of one attention head.

        Parameters
        ----------
        layer, head : int
            0-based indices.

        Returns
        -------
        list of three (weight, bias)
            With the shapes (dim, head_dim) and (head_dim,).
        """
        check_integer("layer", layer, 0, LAYER_COUNT - 1)
        check_integer("head", head, 0, HEAD_COUNT - 1)
        head_dim = self.table.dim // HEAD_COUNT
        rows = slice(head * head_dim, (head + 1) * head_dim)
        projections = []
        for projection in "query", "key", "value":
            name = f"encoder.layer.{layer}.attention.self.{projection}"
            weight = self.weights[f"{name}.weight"][rows].T
            bias = self.weights[f"{name}.bias"][rows]
            projections.append((weight, bias))
        return projections

    def __repr__(self) -> str:
        millions = sum(array.size for array in self.weights.values()) / 1e6
        return f"A transformer of {LAYER_COUNT} layers and {millions:.0f} million parameters"
