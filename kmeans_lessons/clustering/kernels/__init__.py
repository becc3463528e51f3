"""The tuned inner loops, compiled by Numba. The algorithms are one folder up.

Kernels check nothing: they take C-ordered arrays that ``inputs.py`` has already passed.
None uses BLAS, OpenMP or reordered arithmetic, so no result depends on the number of threads.

Numba notices an edit only in a kernel's own file. After changing ``lanes.py`` or
``distances.py``, delete this folder's ``__pycache__``.
"""
