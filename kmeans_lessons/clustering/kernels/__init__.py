"""The tuned inner loops, compiled by Numba. The algorithms are one folder up.

Kernels check nothing: they take C-ordered arrays that ``inputs.py`` has already passed.
None uses BLAS, OpenMP or reordered arithmetic, so no result depends on the number of threads.

Two habits are for the compiler: unsigned indices (``np.uintp``) spare a test for negative ones,
and ``a if a < b else b`` compiles much sooner than ``min(a, b)``.

Numba notices an edit only in a kernel's own file. After changing a helper that other files use,
delete this folder's ``__pycache__``.
"""
