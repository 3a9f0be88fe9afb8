"""The base estimator: scikit-learn conventions, seeding and serialization."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator, RandomState
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from glove_edu.formats import native
from glove_edu.support.files import PathLike
from glove_edu.support.validation import check_integer
from glove_edu.text.vocabulary import Vocabulary
from glove_edu.vectors import WordVectors


class Model(BaseEstimator):
    """The base class of all models.

    A subclass takes hyperparameters in its constructor. Its ``fit`` sets the attributes below and
    those in ``_saved_arrays``, calls `_record_settings` and returns the model.

    Attributes
    ----------
    vocabulary_ : Vocabulary
    vectors_ : WordVectors
    loss_history_ : list of float
    """

    _saved_arrays: ClassVar[tuple[str, ...]]  # attribute names, which are also the keys in the file
    _fitted_settings: dict[str, Any] | None = None
    random_state: Any
    vocabulary_: Vocabulary
    vectors_: WordVectors
    loss_history_: list[float]

    def __getattr__(self, name: str) -> Any:
        """Raise NotFittedError if a fitted attribute is read before ``fit``."""
        if name.endswith("_") and not name.startswith("_") and "vectors_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return super().__getattribute__(name)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False  # the input is texts, a corpus or counts
        return tags

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """Display as plain text in Jupyter, instead of scikit-learn's HTML diagram."""
        return {"text/plain": repr(self)}

    def _resolve_seed(self) -> int:
        """Return ``random_state`` as an integer. For None or a generator, draw a new one."""
        if self.random_state is None or isinstance(self.random_state, Generator | RandomState):
            rng = self.random_state or np.random.default_rng()
            return int.from_bytes(rng.bytes(4))
        check_integer("random_state", self.random_state, 0)
        return int(self.random_state)

    def _record_settings(self) -> None:
        """Snapshot the hyperparameters, so that a later ``set_params`` does not affect ``save``."""
        self._fitted_settings = self.get_params()

    def _get_fitted_settings(self) -> dict[str, Any]:
        """Return the hyperparameters of the last fit, or the current ones if there was none."""
        return self._fitted_settings or self.get_params()

    def _create_header(self) -> dict[str, Any]:
        """Return the JSON fields that are saved with the arrays."""
        settings = self._get_fitted_settings() | {"n_threads": None}  # specific to the machine
        if not isinstance(settings["random_state"], Integral):
            settings["random_state"] = None  # a generator's state is not saved
        return {"settings": settings, "loss_history": self.loss_history_}

    def _restore_state(self, header: dict[str, Any], matrix: np.ndarray) -> None:
        """Set the fitted attributes outside ``_saved_arrays``. ``matrix`` is the word vectors."""
        self.loss_history_ = header["loss_history"]
        self.vectors_ = WordVectors(self.vocabulary_, matrix)

    def save(self, path: PathLike) -> None:
        """Save the fitted model to ``path``, as .npz. `WordVectors.load` can read its vectors."""
        header = {"kind": type(self).__name__, "words": self.vocabulary_.words}
        arrays = {name: getattr(self, name) for name in self._saved_arrays}
        arrays |= {"matrix": self.vectors_.matrix, "counts": self.vocabulary_.counts}
        native.write_archive(path, header | self._create_header(), arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Load the model that `save` wrote to ``path``.

        Raises
        ------
        ValueError
            If the file is corrupt, or contains an instance of another class.
        """
        header, arrays = native.read_archive(path)
        kind = header["kind"]
        if kind != cls.__name__:
            raise ValueError(f"{path} contains a {kind}, not a {cls.__name__}. Use {kind}.load.")
        try:
            model = cls(**header["settings"])
            model.vocabulary_ = Vocabulary(header["words"], arrays["counts"])
            for name in model._saved_arrays:
                setattr(model, name, arrays[name])
            model._restore_state(header, arrays["matrix"])
            model._record_settings()
        except (KeyError, TypeError) as error:
            raise ValueError(f"{path} is corrupt ({error}). Restore it from a backup.") from None
        return model
