"""Lernmatrix beside its peers, measured in one run. See docs/benchmarks.md."""

import os

# Set before NumPy is first imported, here and in every contender.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
