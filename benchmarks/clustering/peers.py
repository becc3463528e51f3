"""The other libraries. Those of the ``bench`` extra are None where they are not installed."""

from importlib import import_module, metadata
from types import ModuleType

import numpy as np
import sklearn.cluster

PACKAGES = (
    "numba",
    "numpy",
    "scipy",
    "scikit-learn",
    "scikit-learn-intelex",
    "bkmeans",
    "faiss-cpu",
)


def _optional(name: str) -> ModuleType | None:
    try:
        return import_module(name)
    except ImportError:
        return None


intelex = _optional("sklearnex.cluster")
intelex_seeding = _optional("onedal.cluster")
bkmeans = _optional("bkmeans")
faiss = _optional("faiss")

ESTIMATORS = {"scikit-learn": sklearn.cluster.KMeans}
if intelex:
    ESTIMATORS["intelex"] = intelex.KMeans


def faiss_lloyd(X: np.ndarray, start: np.ndarray, n_iter: int) -> None:
    """Run a fixed number of rounds on all of the float32 data: faiss has no test for the end."""
    model = faiss.Kmeans(X.shape[1], len(start), niter=n_iter, max_points_per_centroid=len(X))
    model.train(X, init_centroids=start.astype(np.float32))


def versions() -> str:
    """Name each library's version, or say that it is missing."""
    installed = {found.name.replace("_", "-"): found.version for found in metadata.distributions()}
    return ", ".join(f"{name} {installed.get(name, 'not installed')}" for name in PACKAGES)
