"""Shared utilities: validation, errors, file I/O, thread pools, progress bars and tables."""
