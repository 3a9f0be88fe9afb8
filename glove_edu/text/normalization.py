"""Unicode normalization: one spelling for strings that differ only in how they are encoded."""

import re
import unicodedata

import regex

from glove_edu.text.chinese.scripts import fold_script

# Invisible formatting (soft hyphens, direction marks, variation selectors) and Arabic's elongation
# stroke. The zero-width space separates words and the joiners are part of a spelling, so they stay.
_IGNORABLE = regex.compile(
    r"[[\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}]--[\u200b-\u200d]]", regex.V1
)
_ALREADY_NORMALIZED = re.compile("[\x00-\x7f\u4e00-\u9fff]*")  # ASCII and the common Han characters


def normalize_unicode(text: str, lowercase: bool = False) -> str:
    """Apply NFKC to ``text``, remove ignorable characters, and use the ASCII apostrophe.

    If ``lowercase``, also convert to lower case.

    >>> normalize_unicode("ＧＤＰ ﬁgure"), normalize_unicode("İstanbul’s", lowercase=True)
    ('GDP figure', "istanbul's")
    """
    if lowercase:
        text = text.lower()
    if text.isascii() or _ALREADY_NORMALIZED.fullmatch(text):
        return text
    text = _IGNORABLE.sub("", unicodedata.normalize("NFKD", text))
    if lowercase:
        text = text.lower()  # decomposition turns some caseless letters, like 𝐀, into capitals
    # str.lower turns İ into an i with a second dot.
    text = text.replace("i\N{COMBINING DOT ABOVE}", "i").replace("’", "'")
    return unicodedata.normalize("NFC", text)


def fold_spelling(word: str) -> str:
    """Return a case-sensitive key for ``word`` that ignores Unicode form and Chinese script."""
    return word if word.isascii() else fold_script(normalize_unicode(word))


def fold_case_and_spelling(word: str) -> str:
    """Return a key for ``word`` that ignores letter case, Unicode form and Chinese script."""
    return word.lower() if word.isascii() else fold_script(normalize_unicode(word, lowercase=True))
