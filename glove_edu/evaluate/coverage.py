"""The minimum vocabulary coverage at which a score is reported."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import islice

MIN_ITEMS = 10  # any two pairs, for example, correlate perfectly
MIN_COVERAGE = 0.05  # below this, the covered items are not representative
MIN_COVERAGE_IN_OTHER_SCRIPT = 0.5  # Chinese vectors include some poorly trained English words
_SCRIPT_SAMPLE_SIZE = 1000


def _detect_main_script(words: Iterable[str]) -> str:
    """Return the Unicode name of the most frequent script in the first ``words``, such as CJK."""
    initials = (word[0] for word in islice(words, _SCRIPT_SAMPLE_SIZE) if word[:1].isalpha())
    scripts = Counter(unicodedata.name(initial, "unnamed").split()[0] for initial in initials)
    return max(scripts, key=scripts.__getitem__, default="no")


def explain_low_coverage(
    covered_count: int, total_count: int, vector_words: Iterable[str], test_words: Iterable[str]
) -> str:
    """Return why a test set's coverage is too low for a score, or "" if it is sufficient.

    Parameters
    ----------
    covered_count : int
        The number of items whose words are all in the vocabulary.
    total_count : int
        The number of items in the test set.
    vector_words, test_words : iterable of str
        The words of the vectors and of the test set. Different scripts raise the threshold.
    """
    coverage = covered_count / total_count
    prefix = (
        f"No score: the vectors know the words of {covered_count:,} of the {total_count:,} items"
    )
    if coverage < MIN_COVERAGE_IN_OTHER_SCRIPT:
        test_script = _detect_main_script(test_words)
        vector_script = _detect_main_script(vector_words)
        if test_script != vector_script:
            return (
                f"{prefix} ({coverage:.0%}). The test is in {test_script} script, and the vectors "
                f"are in {vector_script} script. Use a test file in the vectors' language."
            )
    required_count = max(MIN_ITEMS, math.ceil(MIN_COVERAGE * total_count))
    if covered_count < required_count:
        return f"{prefix}, and a score needs {required_count:,}."
    return ""
