"""The GloVe estimator: validation, the choice of initial state and solver, and the epoch loop."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from glove_edu.counts.matrix import Cooccurrences
from glove_edu.formats import migration
from glove_edu.models.base import Model
from glove_edu.models.divergence import check_divergence
from glove_edu.models.glove import adagrad, als, initialization
from glove_edu.models.glove.initialization import TrainingState
from glove_edu.models.glove.objective import TARGETS, Objective, Parameters
from glove_edu.support.errors import Argument, ParameterError
from glove_edu.support.progress import create_progress_bar
from glove_edu.support.threads import ParallelMap, open_thread_pool
from glove_edu.support.validation import check_choice, check_hyperparameters
from glove_edu.vectors import WordVectors

Callback = Callable[[int, WordVectors], object]

_DIVERGENCE_REMEDIES = {
    "als": "Raise ridge, or anchor if init is adapted.",
    "adagrad": "Lower learning_rate.",
}


@dataclass(eq=False, repr=False)
class GloVe(Model):
    """Word vectors whose dot products predict log co-occurrence counts.

    The loss is J = sum of f(X_ij) (w_i . w~_j + b_i + b~_j - log X_ij)^2.

    Parameters
    ----------
    dim : int
        The vector dimension.
    x_max, alpha : float
        The weighting function is f(x) = min(1, (x / x_max) ** alpha). The default x_max depends
        on the counts: from 10 for millions of tokens to the paper's 100 for hundreds of millions.
        With ``zero_weight`` it is 10.
    solver : {"als", "adagrad"}
        Alternating least squares, which is faster, or the paper's optimizer.
    epochs : int, optional
        Passes over the counts. The default is 2 for ALS, 6 with ``zero_weight``, 10 for AdaGrad.
    target : {"log", "log1p", "shifted"}, optional
        The regression target: log X, log(1 + X) or log(1 + X / epsilon). The default is "log", or
        "shifted" with ``zero_weight``.
    epsilon : float
        The pseudocount of the shifted target.
    zero_weight : float
        The loss weight of the zero entries of X. The paper uses 0. See `with_zeros`.
    ridge : float, optional
        The L2 regularization coefficient of the vectors, for ALS. The default depends on the
        counts. It is about 1 on natural text, and about 3 with ``zero_weight``.
    anchor : float
        When ``init`` is adapted, the L2 coefficient of the distance from its vectors: 0 leaves
        them unconstrained, and 1e6 freezes them.
    learning_rate : float
        The learning rate of AdaGrad.
    random_state : int, numpy generator or None
        Seeds the initial vectors and AdaGrad's minibatches.
    n_threads : int, optional
        The default is the available CPUs, 8 at most. It does not affect the result.

    Attributes
    ----------
    W_, W_tilde_ : ndarray of shape (V, dim)
        The word vectors and the context vectors.
    b_, b_tilde_ : ndarray of shape (V,)
        Their biases.
    vectors_ : WordVectors
        W + W~, as in the paper.
    x_max_ : float
        The x_max of the fit.
    loss_history_ : list of float
        After each epoch, J / 2 divided by the number of non-zero counts. It includes the
        zero-entry term, but not the ridge penalty.

    Examples
    --------
    >>> import glove_edu as ge
    >>> counts = ge.count_cooccurrences(ge.datasets.load_corpus("toy"))
    >>> GloVe(dim=2).fit(counts).vectors_
    WordVectors: 8 words in 2 dimensions
    """

    dim: int = 50
    _: KW_ONLY
    x_max: float | None = None
    alpha: float = 0.75
    solver: str = "als"
    epochs: int | None = None
    target: str | None = None
    epsilon: float = 1e-4
    zero_weight: float = 0
    ridge: float | None = None
    anchor: float = 10
    learning_rate: float = 0.2
    random_state: Any = 0
    n_threads: int | None = None

    # The last three are for resuming: AdaGrad's accumulators, the anchors and the counts' checksum.
    _saved_arrays = ("W_", "W_tilde_", "b_", "b_tilde_", "_squares", "_prior", "_fingerprint")
    _legacy_ridge = False  # see TrainingState

    @classmethod
    def with_zeros(cls, dim: int = 50, **hyperparameters: Any) -> Self:
        """Return a GloVe that also fits the zero counts, which is better on small corpora.

        ``dim`` and ``hyperparameters`` are passed to the constructor, with ``zero_weight=0.003``
        by default.
        """
        return cls(dim, **{"zero_weight": 0.003, **hyperparameters})

    @property
    def objective(self) -> Objective:
        """The loss function for these hyperparameters. Before ``fit``, x_max defaults to 10."""
        return self._create_objective(self.x_max or vars(self).get("x_max_", 10))

    def fit(
        self,
        counts: Cooccurrences,
        y: None = None,
        callback: Callback | None = None,
        *,
        init: "GloVe | WordVectors | None" = None,
    ) -> Self:
        """Train, and return the model. A failed or interrupted run leaves it unchanged.

        Parameters
        ----------
        counts : Cooccurrences
        y : None
            Ignored. Present for scikit-learn compatibility.
        callback : callable, optional
            Called as ``callback(epoch, vectors)`` before training (epoch 0) and after each epoch.
        init : fitted model or WordVectors, optional
            A GloVe that was fitted on equal counts is resumed. With the same integer
            ``random_state``, the result is exactly as if it had not stopped.
            Anything else is adapted (fine-tuned): its vectors are regularized by ``anchor``, new
            words are appended, and words that ``counts`` lacks stay unchanged.

        Raises
        ------
        ValueError
            If a hyperparameter or an argument is invalid, or if training diverges.
        """
        self._validate_hyperparameters()
        self._validate_inputs(counts, init)
        objective = self._create_objective(self._resolve_x_max(counts))
        seed = self._resolve_seed()
        state = self._create_initial_state(counts, init, seed)
        if state.anchors is not None:
            self._validate_adaptation()
        self._run_epochs(state, counts, objective, seed, callback)
        self._store_state(state, counts, objective)
        return self

    def loss(self, counts: Cooccurrences) -> float:
        """Return the loss on ``counts``, which may be held out. Unknown words are ignored.

        Raises
        ------
        ValueError
            If no non-zero count is for two words of the model's vocabulary.
        """
        rows = self.vocabulary_.get_indices(counts.vocabulary)
        known_ids = np.flatnonzero(rows >= 0)
        X = counts.matrix
        if len(known_ids) < len(rows):
            X = X[known_ids][:, known_ids]
        if not X.nnz:
            raise ValueError("counts contains no pair of words from the model's vocabulary.")
        params = Parameters(*(parameter[rows[known_ids]] for parameter in self._get_parameters()))
        with open_thread_pool(self.n_threads) as parallel:
            return self.objective.compute_loss(params, X, parallel)

    def _validate_hyperparameters(self) -> None:
        """Raise ValueError if a hyperparameter is out of range, or unsupported by the solver."""
        check_hyperparameters(self)
        check_choice("solver", self.solver, ("als", "adagrad"))
        check_choice("target", self.target or "log", TARGETS)
        for name, value in ("zero_weight", self.zero_weight), ("ridge", self.ridge):
            if value and self.solver == "adagrad":
                raise ValueError(f"{name}={value} requires solver='als'; got solver='adagrad'.")

    def _validate_inputs(self, counts: Any, init: Any) -> None:
        """Raise ValueError for a wrong type of ``counts`` or ``init``, or a mismatched dim."""
        if not isinstance(counts, Cooccurrences):
            raise ValueError(
                f"counts must be a Cooccurrences; got {type(counts).__name__}. "
                "Pass count_cooccurrences(corpus) or Cooccurrences(matrix, words)."
            )
        vectors = init.vectors_ if isinstance(init, Model) else init
        if not isinstance(vectors, WordVectors | None):
            raise ValueError(
                f"init must be a fitted model or WordVectors; got {type(init).__name__}. "
                "If it is a path, load the file first."
            )
        if vectors is not None and vectors.dim != self.dim:
            raise ParameterError(
                f"dim must equal the dimension of init; got {self.dim}. Pass ",
                Argument("dim", vectors.dim),
                ".",
            )

    def _validate_adaptation(self) -> None:
        """Raise ValueError if ``solver`` or ``ridge`` is incompatible with anchored vectors."""
        if self.solver == "adagrad":
            raise ValueError(
                "Adapting init to new counts requires solver='als'; got solver='adagrad'."
            )
        if self.ridge is not None:
            raise ValueError(
                f"ridge must be None when init is adapted; got {self.ridge}. Set anchor instead."
            )

    def _resolve_x_max(self, counts: Cooccurrences) -> float:
        """Return ``x_max``, or a default from 10 to 100 that grows with the mean row total."""
        if self.x_max:
            return self.x_max
        if self.zero_weight:
            return 10
        mean_row_total = counts.matrix.data.sum() / len(counts.vocabulary)
        return round(float(np.clip(mean_row_total / 200, 10, 100)))

    def _resolve_epochs(self) -> int:
        """Return ``epochs``, or the default of the solver."""
        if self.epochs is not None:
            return self.epochs
        if self.solver == "adagrad":
            return 10
        return 6 if self.zero_weight else 2

    def _create_objective(self, x_max: float) -> Objective:
        """Return the loss function for ``x_max`` and the other, current hyperparameters."""
        target = self.target or ("shifted" if self.zero_weight else "log")
        return Objective(x_max, self.alpha, target, self.epsilon, float(self.zero_weight))

    def _create_initial_state(self, counts: Cooccurrences, init: Any, seed: int) -> TrainingState:
        """Return a random, resumed or adapted state, as `fit` describes for ``init``."""
        if init is None:
            return initialization.create_random_state(counts.vocabulary, self.dim, seed)
        if not isinstance(init, GloVe):
            vectors = init.vectors_ if isinstance(init, Model) else init
            params = initialization.split_vectors(vectors)
            return initialization.create_adapted_state(vectors.vocabulary, params, counts)
        if initialization.matches_fingerprint(counts, int(init._fingerprint)):
            return init._copy_state()
        return initialization.create_adapted_state(init.vocabulary_, init._get_parameters(), counts)

    def _run_epochs(
        self,
        state: TrainingState,
        counts: Cooccurrences,
        objective: Objective,
        seed: int,
        callback: Callback | None,
    ) -> None:
        """Train ``state`` in place, and call ``callback``. Raise ValueError on divergence."""
        # Only these rows are trained. An adapted state also has words that the counts lack.
        rows = state.vocabulary.get_indices(counts.vocabulary)
        params = Parameters(*(parameter[rows] for parameter in state.params))
        epochs = self._resolve_epochs()
        remedy = _DIVERGENCE_REMEDIES[self.solver]
        if callback:
            callback(0, state.create_vectors())
        with open_thread_pool(self.n_threads) as parallel:
            solver = self._create_solver(params, state, counts, objective, seed, parallel)
            for epoch in create_progress_bar(range(1, epochs + 1), "GloVe", unit=" epochs"):
                loss = float(next(solver))
                check_divergence(loss, epoch, remedy)
                state.loss_history.append(loss)
                for parameter, trained_rows in zip(state.params, params, strict=True):
                    parameter[rows] = trained_rows
                if callback:
                    callback(epoch, state.create_vectors())
        if state.anchors is None:  # strongly anchored vectors may fit worse than the baseline
            baseline_loss = objective.estimate_baseline_loss(counts.matrix)
            check_divergence(state.loss_history[-1], epochs, remedy, baseline_loss)

    def _create_solver(
        self,
        params: Parameters,
        state: TrainingState,
        counts: Cooccurrences,
        objective: Objective,
        seed: int,
        parallel: ParallelMap,
    ) -> Iterator[float]:
        """Return an iterator that trains ``params`` for one epoch per item, and yields the loss.

        For AdaGrad, this also creates ``state.accumulators`` if there are none.
        """
        X = counts.matrix
        if self.solver == "adagrad":
            state.accumulators = state.accumulators or Parameters(*map(np.ones_like, params))
            rng = np.random.default_rng([seed, 1])
            return adagrad.run_epochs(
                params, state.accumulators, X, objective, float(self.learning_rate), rng, parallel
            )
        ridge = self.ridge if state.anchors is None else self.anchor
        if ridge is None and state.legacy_ridge:
            ridge = migration.compute_legacy_ridge(
                objective.compute_weights(X.data), X.shape[0], self.dim, bool(self.zero_weight)
            )
        return als.run_epochs(
            params,
            X,
            objective,
            symmetric=counts.symmetric,
            ridge=ridge,
            anchors=state.anchors,
            loss_history=state.loss_history,
            parallel=parallel,
        )

    def _store_state(
        self, state: TrainingState, counts: Cooccurrences, objective: Objective
    ) -> None:
        """Set the fitted attributes from the final ``state`` of a run on ``counts``."""
        self.vectors_ = state.create_vectors()
        self.vocabulary_ = state.vocabulary
        self.W_, self.W_tilde_, self.b_, self.b_tilde_ = state.params
        self.loss_history_ = state.loss_history
        self.x_max_ = objective.x_max
        self._squares = initialization.pack_accumulators(state.accumulators)
        self._prior = np.empty(0, np.float32) if state.anchors is None else state.anchors
        self._fingerprint = np.array(initialization.compute_fingerprint(counts))
        self._legacy_ridge = state.legacy_ridge
        self._record_settings()

    def _copy_state(self) -> TrainingState:
        """Return a copy of the state that `_store_state` stored, for resuming."""
        return TrainingState(
            vocabulary=self.vocabulary_,
            params=Parameters(*map(np.copy, self._get_parameters())),
            loss_history=list(self.loss_history_),
            accumulators=initialization.unpack_accumulators(self._squares),
            anchors=migration.migrate_anchors(self._prior, self.dim) if self._prior.size else None,
            legacy_ridge=self._legacy_ridge,
        )

    def _get_parameters(self) -> Parameters:
        """Return the fitted vectors and biases, without copying them."""
        return Parameters(self.W_, self.W_tilde_, self.b_, self.b_tilde_)

    def _create_header(self) -> dict[str, Any]:
        """Add the fitted x_max and the choice of default ridge to the saved fields."""
        return super()._create_header() | {"x_max": self.x_max_, "legacy_ridge": self._legacy_ridge}

    def _restore_state(self, header: dict[str, Any], matrix: np.ndarray) -> None:
        """Also restore the fields of `_create_header`, from a file of any version."""
        super()._restore_state(header, matrix)
        header = migration.migrate_glove_header(header, is_adapted=self._prior.size > 0)
        self.set_params(**header["settings"])
        self.x_max_ = header["x_max"]
        self._legacy_ridge = header["legacy_ridge"]
