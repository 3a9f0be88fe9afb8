"""The analogy and word similarity evaluations."""

import pickle

import numpy as np
import pytest
from scipy.stats import spearmanr
from threadpoolctl import threadpool_limits

import glove_edu as ge
from glove_edu.evaluate.bootstrap import bootstrap_clustered_mean
from glove_edu.support.files import get_resource_path
from glove_edu.text.evaluation_sets import read_analogy_questions, read_similarity_ratings

QUESTIONS_PATH = get_resource_path("data") / "analogies.txt"
RATINGS_PATH = get_resource_path("data") / "wordsim353.tsv"


@pytest.fixture(autouse=True, scope="module")
def single_blas_thread():
    """Small matrix products are slower on several threads when the CPUs are busy."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="module")
def vectors():
    return ge.datasets.load_vectors().subset(6000)


def test_analogies_match_single_queries(vectors):
    result = ge.evaluate.analogies(vectors)
    sections = read_analogy_questions(QUESTIONS_PATH)
    for name, questions in sections.items():
        covered = [q for q in questions if all(word in vectors for word in q)]
        is_correct = [vectors.analogy(a, b, c, n=1)[0][0] == d for a, b, c, d in covered]
        expected = pytest.approx(np.mean(is_correct)) if len(covered) >= 10 else None
        assert result.sections[name].score == expected
        assert result.sections[name].coverage == len(covered) / len(questions)
    assert result.interval[0] < result.score < result.interval[1]


def test_similarity_and_its_interval_match_scipy_spearman(vectors):
    result = ge.evaluate.similarity(vectors)
    lowercase = [(a.lower(), b.lower(), r) for a, b, r in read_similarity_ratings(RATINGS_PATH)]
    pairs = [
        (r, vectors.similarity(a, b)) for a, b, r in lowercase if a in vectors and b in vectors
    ]
    assert result.score == pytest.approx(spearmanr(pairs).statistic, abs=1e-5)
    assert result.coverage == len(pairs) / 353
    resamples = np.random.default_rng(5).choice(pairs, (400, len(pairs)))
    expected = np.percentile([spearmanr(resample).statistic for resample in resamples], [2.5, 97.5])
    assert result.interval == pytest.approx(expected, abs=0.03)


@pytest.mark.slow
def test_scores_match_gensim_with_mixed_case(gensim, vectors, tmp_path):
    words = [
        *vectors.words[:3000],
        *(word.title() for word in vectors.words[:3000] if word.islower()),
    ]
    matrix = vectors.matrix[[vectors.vocabulary[word.lower()] for word in words]]
    mixed_case = ge.WordVectors(
        words, matrix + np.random.default_rng(0).normal(0, 0.05, matrix.shape)
    )
    gensim_vectors = gensim.KeyedVectors(vectors.dim)
    gensim_vectors.add_vectors(vectors.words, vectors.matrix)
    assert (
        ge.evaluate.analogies(vectors).score
        == gensim_vectors.evaluate_word_analogies(str(QUESTIONS_PATH))[0]
    )
    gensim_vectors = gensim.KeyedVectors(vectors.dim)
    gensim_vectors.add_vectors(mixed_case.words, mixed_case.matrix)
    # gensim takes a word's first spelling, which is the exact one for a test in lower case.
    ratings = tmp_path / "ratings.tsv"
    questions = tmp_path / "questions.txt"
    ratings.write_text(RATINGS_PATH.read_text("utf-8").lower(), "utf-8")
    questions.write_text(QUESTIONS_PATH.read_text("utf-8").lower(), "utf-8")
    _, spearman, unknown_percent = gensim_vectors.evaluate_word_pairs(str(ratings))
    result = ge.evaluate.similarity(mixed_case, ratings)
    assert (result.score, result.coverage) == pytest.approx(
        (spearman[0], 1 - unknown_percent / 100), abs=1e-5
    )
    expected = gensim_vectors.evaluate_word_analogies(str(questions))[0]
    assert ge.evaluate.analogies(mixed_case, questions).score == expected


def test_zero_coverage_gives_no_score():
    for evaluate in ge.evaluate.analogies, ge.evaluate.similarity:
        result = evaluate(ge.WordVectors(["qq", "zz"], np.eye(2)))
        assert (result.score, result.interval, result.coverage) == (None, None, 0)
        assert "no score" in repr(result)


def test_webster_vocabulary_covers_bundled_questions(webster):
    questions = [
        tuple(q) for section in read_analogy_questions(QUESTIONS_PATH).values() for q in section
    ]
    assert len(set(questions)) == len(questions) >= 500
    assert max(webster.vocabulary[word] for question in questions for word in question) < 30_000


@pytest.mark.parametrize(
    "content",
    [
        "# credit\ntiger\tcat\t7.5\nice\tsteam\t3\n",
        "\ufeffMy ratings\r\n\r\nWord 1;Word 2;Mean\r\ntiger;cat;7,5\r\n;;\r\nice;steam;3",
        'a,b,rating\n"tiger","cat",7.5\nice, steam, 3\n',
        "tiger cat 7.5\nice  steam 3\n",
    ],
)
def test_ratings_load_from_common_table_dialects(tmp_path, content):
    (tmp_path / "r.csv").write_bytes(content.encode())
    assert read_similarity_ratings(tmp_path / "r.csv") == [
        ("tiger", "cat", 7.5),
        ("ice", "steam", 3),
    ]


@pytest.mark.parametrize(
    ("reader", "content", "message"),
    [
        (read_similarity_ratings, "a b 1\nc d high\n", "line 2"),
        (read_similarity_ratings, "a,b,7,5\n", "line 1"),
        (read_similarity_ratings, "a\tb\tn/a\nc\td\t1\n", "line 1"),
        (read_similarity_ratings, "a\tb\t\nc\td\t1\n", "line 1"),
        (read_similarity_ratings, "a,b,1\ntotal,,1\n", "line 2"),
        (read_similarity_ratings, '"ice,b,1\nc,d,2\n', "line 1.*quot"),
        (read_similarity_ratings, "", "no ratings"),
        (read_analogy_questions, ": s\na b c\n", "line 2"),
        (read_analogy_questions, ": s\n", "no questions"),
    ],
)
def test_invalid_test_set_error_names_the_line(tmp_path, reader, content, message):
    (tmp_path / "t.txt").write_text(content)
    with pytest.raises(ValueError, match=message):
        reader(tmp_path / "t.txt")


@pytest.mark.parametrize(
    ("evaluate", "lines"),
    [
        (ge.evaluate.similarity, "king queen 8\nking water 1\nqq zz 3\n"),
        (ge.evaluate.analogies, "man king woman queen\nboy man girl woman\nqq zz y z\n"),
    ],
)
def test_too_few_items_give_a_reason_and_no_score(vectors, tmp_path, evaluate, lines):
    (tmp_path / "t.txt").write_text(lines)
    result = evaluate(vectors, tmp_path / "t.txt")
    assert (result.score, result.interval) == (None, None)
    assert "2 of the 3 items, and a score needs 10" in repr(result)


def test_constant_ratings_give_a_reason_and_no_score(vectors, tmp_path):
    (tmp_path / "t.txt").write_text("".join(f"king {w} 5\n" for w in vectors.words[:20]))
    assert "all the same" in ge.evaluate.similarity(vectors, tmp_path / "t.txt").reason


@pytest.mark.parametrize("evaluate", [ge.evaluate.similarity, ge.evaluate.analogies])
def test_result_can_be_pickled(vectors, evaluate):
    result = evaluate(vectors)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


GERMAN_VECTORS = ge.WordVectors(
    ["fragen", "antworten", "Fragen", "Antworten", "Frage", "Antwort", "Haus"],
    [[0, 0, 1], [0, 1, -1], [1, 0.2, 0], [1, 0.3, 0], [1, -1, 0], [1, -0.9, 0], [-1, 0, 1]],
)


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ("Fragen Antworten", ("Fragen", "Antworten")),
        ("Fragen antworten", ("Fragen", "antworten")),
        ("FRAGEN Antworten", ("fragen", "Antworten")),
    ],
)
def test_similarity_uses_the_exact_spelling_first(tmp_path, pair, expected):
    (tmp_path / "t.txt").write_text(f"{pair} 7\n")
    (item,) = ge.evaluate.similarity(GERMAN_VECTORS, tmp_path / "t.txt").items
    assert item[3] == pytest.approx(GERMAN_VECTORS.similarity(*expected))


def test_analogies_use_the_exact_spelling_first_within_top(tmp_path):
    path = tmp_path / "t.txt"
    path.write_text("Frage Fragen Antwort Antworten\n")
    (item,) = ge.evaluate.analogies(GERMAN_VECTORS, path).items
    assert item == ("Frage", "Fragen", "Antwort", "Antworten", "Antworten", True)
    reordered = GERMAN_VECTORS.subset(["Frage", "Antwort", "fragen", "antworten", "Fragen"])
    assert ge.evaluate.analogies(reordered, path, top=4).items[0][1] == "fragen"


def create_foreign_vectors(first_code_point, english_words):
    """Return random vectors for 1,024 words in another script, followed by ``english_words``."""
    words = [chr(first_code_point + i) + chr(first_code_point + j) for i, j in np.ndindex(32, 32)]
    words += dict.fromkeys(english_words)
    return ge.WordVectors(words, np.random.default_rng(0).normal(size=(len(words), 5)))


@pytest.mark.parametrize(
    ("first_code_point", "pair_count", "cause"),
    [(0x4E00, 14, "CJK"), (0x4E00, 70, "CJK"), (0x430, 70, "CYRILLIC"), (0x100, 12, "needs 18")],
)
def test_vectors_of_another_language_get_no_similarity_score(first_code_point, pair_count, cause):
    english = [
        word for pair in read_similarity_ratings(RATINGS_PATH)[-pair_count:] for word in pair[:2]
    ]
    result = ge.evaluate.similarity(create_foreign_vectors(first_code_point, english))
    assert len(result.items) >= pair_count and result.score is None
    assert f"{len(result.items)} of the 353 items" in result.reason and cause in result.reason


def test_vectors_of_another_language_get_one_message_for_all_sections():
    english = [
        word for question in read_analogy_questions(QUESTIONS_PATH)["plural"] for word in question
    ]
    result = ge.evaluate.analogies(create_foreign_vectors(0x4E00, english))
    assert {section.score for section in result.sections.values()} == {None}
    assert repr(result).count("no score") == 1 and "CJK" in repr(result)


def test_bilingual_vectors_are_scored():
    english = [word for pair in read_similarity_ratings(RATINGS_PATH) for word in pair[:2]]
    assert ge.evaluate.similarity(create_foreign_vectors(0x4E00, english)).score is not None


def test_cluster_bootstrap_matches_one_resample_at_a_time():
    clusters = [[1, 0, 1], [0], [1, 1], [0, 0], [1]]
    cluster_keys = np.repeat(range(5), list(map(len, clusters)))
    rng = np.random.default_rng(0)
    expected = []
    for _ in range(1000):
        resample = [clusters[index] for index in rng.integers(5, size=5)]
        expected.append(np.concatenate(resample).mean())
    actual = bootstrap_clustered_mean(np.concatenate(clusters), cluster_keys)
    np.testing.assert_allclose(actual, expected)


def test_paired_interval_is_antisymmetric_and_zero_for_equal_results(vectors):
    full = [ge.evaluate.analogies(vectors)]
    truncated = [ge.evaluate.analogies(ge.WordVectors(vectors.words, vectors.matrix[:, :3]))]
    lower, upper = ge.evaluate.compute_paired_interval(full, truncated)
    assert 0 < lower < full[0].score - truncated[0].score < upper
    assert ge.evaluate.compute_paired_interval(truncated, full) == pytest.approx((-upper, -lower))
    assert ge.evaluate.compute_paired_interval(full, full * 2) == (0, 0)
