"""Word-context co-occurrence counts.

windows.py   sliding-window counting, into a sparse matrix
matrix.py    `Cooccurrences`, `count_cooccurrences` and PPMI
ratios.py    probability ratios and their confidence intervals
"""
