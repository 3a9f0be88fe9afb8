"""The contract that all estimators share."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_checks
from threadpoolctl import threadpool_info, threadpool_limits

import glove_edu as ge
from glove_edu.support.threads import open_thread_pool

MODELS = [
    ge.GloVe(8),
    ge.GloVe(8, solver="adagrad", epochs=2),
    ge.GloVe.with_zeros(8, epochs=2),
    ge.LSA(8),
    *(
        ge.Word2Vec(8, architecture=architecture, loss=loss, epochs=1)
        for architecture in ("skipgram", "cbow")
        for loss in ("negative", "hierarchical")
    ),
    ge.FastText(8, epochs=1),
]

SKLEARN_CHECKS_WITHOUT_DATA = [
    *("estimator_cloneable", "estimator_repr", "estimator_tags_renamed", "valid_tag_types"),
    *("no_attributes_set_in_init", "do_not_raise_errors_in_init_or_set_params", "mixin_order"),
    *("parameters_default_constructible", "get_params_invariance", "set_params"),
]

INVALID_HYPERPARAMETERS = {
    "dim": [0, 10**9, 2.5],
    "x_max": [0, np.nan],
    "learning_rate": [1e6, 0],
    "epochs": [0],
    "window": [0, 10_000],
    "max_n": [2],
    "n_threads": [0],
    "solver": ["sgd"],
}


def create_training_data(model, corpus):
    return corpus if isinstance(model, ge.Word2Vec) else ge.count_cooccurrences(corpus)


def fit_clone(model, corpus, **settings):
    return clone(model).set_params(**settings).fit(create_training_data(model, corpus))


@pytest.fixture(scope="module")
def corpus(webster):
    """Enough text for several minibatches, several ALS blocks and the randomized SVD."""
    corpus = webster.sample(12_000, min_count=1)
    assert len(corpus.vocabulary) > 2048
    return corpus


@pytest.mark.parametrize("model", MODELS, ids=repr)
class TestAllModels:
    def test_seeded_result_does_not_depend_on_thread_count(self, model, corpus):
        expected = fit_clone(model, corpus, n_threads=1).vectors_.matrix
        for n_threads in 2, 5:
            actual = fit_clone(model, corpus, n_threads=n_threads).vectors_.matrix
            np.testing.assert_array_equal(actual, expected)
        reseeded = fit_clone(model, corpus, random_state=1, n_threads=1).vectors_.matrix
        assert not np.array_equal(reseeded, expected)

    def test_special_words_and_large_dim_survive_a_round_trip(self, model, tmp_path):
        words = ["<unk>", "nan", "null", "1", '"', "#"]
        fitted = fit_clone(model, ge.Corpus.from_texts([words, words[:3]]), dim=np.int64(20))
        fitted.save(tmp_path / "model")
        loaded = type(model).load(tmp_path / "model")
        assert loaded.get_params() == fitted.get_params()
        assert loaded.loss_history_ == fitted.loss_history_
        fitted.vectors_.save(tmp_path / "vectors.txt")
        for vectors in loaded.vectors_, *map(ge.WordVectors.load, tmp_path.iterdir()):
            assert vectors.words == words
            np.testing.assert_array_equal(vectors.matrix, fitted.vectors_.matrix)

    def test_invalid_hyperparameter_error_names_it(self, model, toy_corpus):
        data = create_training_data(model, toy_corpus)
        for name in INVALID_HYPERPARAMETERS.keys() & model.get_params().keys():
            for value in INVALID_HYPERPARAMETERS[name]:
                with pytest.raises(ValueError, match=name):
                    clone(model).set_params(**{name: value}).fit(data)

    def test_fit_follows_scikit_learn_conventions(self, model, toy_corpus):
        """scikit-learn's own checks of these fit on numeric arrays, which no model accepts."""
        model = clone(model).set_params(random_state=None)
        settings = model.get_params()
        assert model.fit(create_training_data(model, toy_corpus), None) is model
        assert model.get_params() == settings
        assert all(name in settings or "_" in (name[0], name[-1]) for name in vars(model))
        unpickled = pickle.loads(pickle.dumps(model))
        np.testing.assert_array_equal(unpickled.vectors_.matrix, model.vectors_.matrix)

    def test_wrong_input_type_error_gives_the_expected_and_the_actual_type(self, model):
        messages = {
            ge.GloVe: r"^counts must be a Cooccurrences; got list\. Pass count_cooccurrences\(",
            ge.LSA: r"^data must be a Corpus or Cooccurrences; got list\. Pass Corpus\.from_texts",
            ge.Word2Vec: r"^X must be a Corpus; got list\. Pass Corpus\.from_texts",
            ge.FastText: r"^X must be a Corpus; got list\. Pass Corpus\.from_texts",
        }
        model = clone(model)
        with pytest.raises(ValueError, match=messages[type(model)]):
            model.fit(["some text"])
        assert vars(model) == model.get_params()  # no fitted attribute was set

    def test_unfitted_model_raises_not_fitted_error(self, model, tmp_path):
        model = clone(model)
        message = rf"^This {type(model).__name__} is not fitted yet\. Call fit first\.$"
        for attribute in "vectors_", "vocabulary_", "loss_history_":
            with pytest.raises(NotFittedError, match=message):
                getattr(model, attribute)
        with pytest.raises(NotFittedError, match=message):
            model.save(tmp_path / "model.npz")
        assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "class_name", ["GloVe", "LSA", "Word2Vec", "FastText", "FastTextClassifier"]
)
@pytest.mark.parametrize("check", SKLEARN_CHECKS_WITHOUT_DATA)
def test_scikit_learn_estimator_checks(class_name, check):
    getattr(estimator_checks, f"check_{check}")(class_name, getattr(ge, class_name)())


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        (ge.FastText(2, epochs=1), {"min_n": 5, "buckets": 9}),
        (ge.Word2Vec(2, epochs=1), {"loss": "hierarchical"}),
        (ge.LSA(2), {"dim": 3}),
        (ge.GloVe(2), {"dim": 7}),
    ],
    ids=str,
)
def test_saved_settings_are_those_of_the_fit(model, changes, toy_corpus, tmp_path):
    fit_clone(model, toy_corpus).set_params(**changes).save(tmp_path / "model.npz")
    assert type(model).load(tmp_path / "model.npz").get_params() == model.get_params()


def test_blas_thread_limit_is_restored_after_overlapping_pools():
    def get_blas_thread_counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2):
        expected = get_blas_thread_counts()
        first_pool = open_thread_pool()
        second_pool = open_thread_pool()
        first_pool.__enter__()
        second_pool.__enter__()
        first_pool.__exit__(None, None, None)
        assert get_blas_thread_counts() <= {1}
        second_pool.__exit__(None, None, None)
        assert get_blas_thread_counts() == expected


@pytest.mark.slow
def test_fresh_interpreter_imports_lazily_and_ignores_the_hash_seed():
    code = """if True:
        import sys, glove_edu as ge, glove_edu.cli
        assert "numpy" not in sys.modules
        ge.GloVe, ge.LSA, ge.FastText, ge.FastTextClassifier, ge.evaluate, ge.datasets
        display_modules = {"matplotlib", "ipywidgets", "IPython", "nbformat"} & set(sys.modules)
        assert not display_modules, display_modules

        corpus = ge.datasets.load_corpus("toy")
        print(ge.GloVe(2).fit(ge.count_cooccurrences(corpus)).W_, ge.FastText(2).fit(corpus).W_)
    """
    outputs = [
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | variables)
        for variables in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    ]
    assert outputs[0] == outputs[1]
