"""Hierarchical softmax over a Huffman tree (Morin and Bengio 2005; Mikolov et al. 2013).

Each word is a leaf. Each inner node n has an output vector w̃_n, and selects its child 1 with
probability σ(h · w̃_n). So

    P(j | h) = the product of σ(± h · w̃_n) over the inner nodes n on the path to j,

with + toward child 1 and - toward child 0. The loss -log P has one logistic term per inner node.
"""

import heapq
import math

import numpy as np
from scipy.special import log_expit

from glove_edu.models.neural.gradients import TargetGroups


def build_huffman_tree(counts: np.ndarray) -> np.ndarray:
    """Run Huffman's algorithm on the ``counts`` of V leaves.

    Returns
    -------
    ndarray of shape (V - 1, 2)
        Child 0 and child 1 of each inner node. A child below V is a leaf, and child V + n is inner
        node n. The last inner node is the root.
    """
    leaf_count = len(counts)
    heap = sorted((count, leaf) for leaf, count in enumerate(counts.tolist()))
    children = []
    for inner_node in range(leaf_count - 1):
        count_0, child_0 = heapq.heappop(heap)
        count_1, child_1 = heapq.heappop(heap)
        heapq.heappush(heap, (count_0 + count_1, leaf_count + inner_node))
        children.append((child_0, child_1))
    return np.array(children)


class HuffmanTree:
    """The output layer of hierarchical softmax. Inner node n has row n of W_tilde.

    Parameters
    ----------
    counts : ndarray of shape (V,)
        The frequency of each word or class. Frequent ones get short paths.

    Attributes
    ----------
    children : ndarray of shape (V - 1, 2)
        The result of `build_huffman_tree`.
    depths : ndarray of shape (V,)
        The path length of each leaf.
    nodes : ndarray of shape (V, max_depth)
        The inner nodes on each leaf's path, from the root, padded with -1.
    turns : ndarray of shape (V, max_depth)
        Each leaf's Huffman code: +1 for child 1 and -1 for child 0, padded with 0.

    Raises
    ------
    ValueError
        If there are fewer than two leaves.

    Examples
    --------
    The root is inner node 1. Its child 1 is word 0, and its child 0 is the parent of the others.

    >>> tree = HuffmanTree(np.array([8, 4, 2]))
    >>> tree.nodes.tolist(), tree.turns.tolist()
    ([[1, -1], [1, 0], [1, 0]], [[1, 0], [-1, 1], [-1, -1]])
    """

    def __init__(self, counts: np.ndarray) -> None:
        self.V = len(counts)
        if self.V < 2:
            raise ValueError(
                f"Hierarchical softmax requires at least two words or classes; got {self.V}."
            )
        self.children = build_huffman_tree(counts)
        # Every node but the root is in children once, so argsort gives its row and its column.
        parents, branches = np.divmod(np.argsort(self.children, axis=None), 2)
        self.depths, self._inner_depths = _compute_depths(parents, self.V)
        self.nodes, self.turns = _trace_paths(parents, branches, self.depths)
        self._leaf_ranks = np.argsort(np.lexsort(self.turns.T[::-1]))  # in left-to-right order

    def compute_probabilities(self, H: np.ndarray, W_tilde: np.ndarray) -> np.ndarray:
        """Return P(j | h), (n, V), for hidden vectors H, (n, dim), and W_tilde, (V - 1, dim)."""
        scores = H @ W_tilde.T
        log_probabilities = np.zeros((len(H), self.V))
        for inner_nodes, signs in zip(self.nodes.T, self.turns.T, strict=True):
            log_probabilities += log_expit(signs * scores[:, inner_nodes]) * (signs != 0)
        return np.exp(log_probabilities)

    def compute_output_frequencies(self, target_frequencies: np.ndarray) -> np.ndarray:
        """Return how often each inner node is scored, (V - 1,), given each leaf's, (V,)."""
        return np.bincount(self.nodes[self.nodes >= 0], np.repeat(target_frequencies, self.depths))

    def create_target_groups(
        self, targets: np.ndarray, weights: np.ndarray, rng: object = None
    ) -> tuple[np.ndarray, list[TargetGroups]]:
        """Return the logistic terms of the paths to ``targets``.

        The loss equals that of one group per target, with the output ids ``nodes[target]`` and the
        signed weights ``weights * turns[target]``. For speed, nearby leaves share a group, so that
        their common inner nodes are looked up once.

        Parameters
        ----------
        targets : ndarray of shape (n,)
            Leaf ids.
        weights : ndarray of shape (n, K)
            The loss weight of each of the K hidden vectors that predict a target.
        rng : object
            Ignored. Present for compatibility with `NegativeSampler`.

        Returns
        -------
        order : ndarray of shape (n,)
            The permutation of the targets that the hidden vectors must follow.
        target_groups : list of TargetGroups
        """
        group_size = math.gcd(len(targets), 8 if weights.shape[1] == 1 else 4)
        groups = np.argsort(self._leaf_ranks.take(targets)).reshape(-1, group_size)
        inner_nodes, node_counts = _merge_paths(self.nodes.take(targets[groups], 0))

        # Groups with similar node counts are bucketed together, to reduce padding.
        group_order = np.argsort(node_counts)
        target_groups = []
        for bucket in np.array_split(group_order, min(1 + len(groups) // 32, 8)):
            members = groups[bucket]
            output_ids = inner_nodes[bucket, : node_counts[bucket].max()]
            signs = self._look_up_signs(targets[members][:, :, None], output_ids[:, None, :])
            signed_weights = weights[members][..., None] * signs[:, :, None, :].astype(
                weights.dtype
            )
            signed_weights = signed_weights.reshape(len(bucket), -1, output_ids.shape[1])
            target_groups.append(TargetGroups(output_ids, signed_weights))
        return groups[group_order].ravel(), target_groups

    def _look_up_signs(self, leaves: np.ndarray, inner_nodes: np.ndarray) -> np.ndarray:
        """Return each leaf's code (±1) at each inner node, or 0 off its path.

        ``leaves`` and ``inner_nodes`` are broadcast against each other.
        """
        flat_indices = leaves * self.nodes.shape[1] + self._inner_depths.take(inner_nodes)
        return self.turns.take(flat_indices) * (self.nodes.take(flat_indices) == inner_nodes)


def _compute_depths(parents: np.ndarray, leaf_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the depths of the leaves and of the inner nodes, given each node's inner parent."""
    depths = [0] * (2 * leaf_count - 1)
    for node in reversed(range(2 * leaf_count - 2)):  # a parent has a higher id than its children
        depths[node] = depths[leaf_count + parents[node]] + 1
    leaf_depths, inner_depths = np.split(np.array(depths, np.int32), [leaf_count])
    return leaf_depths, inner_depths


def _trace_paths(
    parents: np.ndarray, branches: np.ndarray, leaf_depths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return `HuffmanTree.nodes` and `HuffmanTree.turns`, by ascending from all leaves at once.

    Parameters
    ----------
    parents, branches : ndarray of shape (2 * V - 2,)
        For each node but the root, its parent, and which child (0 or 1) of that parent it is.
    leaf_depths : ndarray of shape (V,)
    """
    leaf_count = len(leaf_depths)
    paths = np.full((leaf_count, leaf_depths.max()), -1, np.int32)
    codes = np.zeros(paths.shape, np.int8)
    current_nodes = np.arange(leaf_count)
    for level in reversed(range(leaf_depths.max())):
        leaves = np.flatnonzero(leaf_depths > level)
        paths[leaves, level] = parents[current_nodes[leaves]]
        codes[leaves, level] = 2 * branches[current_nodes[leaves]] - 1
        current_nodes[leaves] = leaf_count + paths[leaves, level]
    return paths, codes


def _merge_paths(paths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the union of the inner nodes of each group of paths.

    Parameters
    ----------
    paths : ndarray of shape (group_count, group_size, max_depth)
        Rows of `HuffmanTree.nodes`, in left-to-right leaf order.

    Returns
    -------
    inner_nodes : ndarray of shape (group_count, node_counts.max())
        Padded with -1.
    node_counts : ndarray of shape (group_count,)
    """
    is_new = paths >= 0
    is_new[:, 1:] &= paths[:, 1:] != paths[:, :-1]  # not on the previous path
    node_counts = is_new.sum(axis=(1, 2), dtype=np.int16)
    inner_nodes = np.full((len(paths), node_counts.max()), -1, paths.dtype)
    inner_nodes[np.arange(node_counts.max()) < node_counts[:, None]] = paths[is_new]
    return inner_nodes, node_counts
