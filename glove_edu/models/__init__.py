"""The models. Each is a scikit-learn estimator whose ``fit`` sets ``vectors_``."""
