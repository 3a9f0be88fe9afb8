"""Orthogonal Procrustes alignment by `WordVectors.aligned_to`."""

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group

import glove_edu as ge


@pytest.fixture
def random_vector_pair():
    """Two independent sets of 3-dimensional vectors for the same 10 words."""
    matrices = np.random.default_rng(0).normal(size=(2, 10, 3))
    return [ge.WordVectors(list("abcdefghij"), matrix) for matrix in matrices]


@pytest.mark.parametrize("target_dim", [20, 35])
def test_alignment_recovers_a_known_rotation(target_dim):
    rng = np.random.default_rng(0)
    words = [f"w{index}" for index in range(200)]
    matrix = rng.normal(size=(200, 20))
    expected = ge.WordVectors(words, matrix @ ortho_group.rvs(target_dim, random_state=0)[:20])
    target = expected.subset(rng.permutation(words)[:60].tolist())
    aligned = ge.WordVectors(words, matrix).aligned_to(target)
    np.testing.assert_allclose(aligned.matrix, expected.matrix, atol=1e-4)


def test_alignment_matches_scipy(random_vector_pair):
    source, target = random_vector_pair
    rotation, _ = orthogonal_procrustes(source.unit, target.unit)
    aligned = source.aligned_to(target)
    np.testing.assert_allclose(aligned.matrix, source.matrix @ rotation, atol=1e-5)


def test_alignment_rejects_fewer_shared_words_than_dimensions(random_vector_pair):
    source, target = random_vector_pair
    with pytest.raises(ValueError, match="share 2 words"):
        source.aligned_to(target.subset(2))


def test_alignment_rejects_a_target_with_fewer_dimensions(random_vector_pair):
    source, target = random_vector_pair
    with pytest.raises(ValueError, match="3 dimensions cannot be rotated into 2"):
        source.aligned_to(ge.WordVectors(target.words, target.matrix[:, :2]))
