"""Benchmarks against reference implementations. Run ``python -m benchmarks --help``."""
