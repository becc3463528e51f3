"""K-means and its measures, from scratch. Arrays in, arrays out.

To read a file in a notebook, import it and add two question marks:

    from kmeans_lessons.clustering import swaps
    swaps??

The algorithms, in the order of the lessons:

    definitions       distances, nearest centroids and means, in plain NumPy
    lloyd_algorithm   assign and update, until no label changes
    plusplus          k-means++, the usual start
    restarts          the best of several runs
    swaps             swap search, guided by ``merge_split``
    breathing         many swaps at once, for many clusters
    random_swaps      blind swaps, for small data
    fitting           ``kmeans``, which puts all of those together
    elbow_method, silhouette, variance_ratio, resampling     measures of a clustering
    choosing          ``choose_k``, by way of ``valleys``, ``gap``, ``verdict`` and ``reason``
    minibatch         running means over random batches, from a ``minibatch_start``

What they stand on:

    kernels/          the sums over all the points, compiled. Each says in NumPy what it computes
    inputs, units     checking arguments, and rescaling numbers too large or small to square
    sampling          drawing row numbers
    labelling         applying centroids to a table of any size
    result            ``Clustering``, which every algorithm returns
    estimators        the same algorithms as scikit-learn estimators

Names load on first use; ``__init__.pyi`` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
