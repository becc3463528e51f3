"""The data sets that ship with the course. ``data/README.md`` gives their origins and terms."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image

from kmeans_lessons.bundled import DATA

PHOTOS = ("coffee", "cat")


def path(filename: str) -> Path:
    """Return where a bundled file is, such as ``path("penguins.csv")``."""
    names = sorted(file.name for file in DATA.glob("[!.]*") if file.suffix != ".md")
    if filename not in names:
        raise ValueError(f"No bundled file is called {filename!r}. There are: {', '.join(names)}.")
    return DATA / filename


def load_blobs() -> pd.DataFrame:
    """Return 1,000 synthetic points in five round blobs, as columns ``X1`` and ``X2``."""
    return _load("cluster1_data.csv")


def load_ellipsoids() -> pd.DataFrame:
    """Return 1,000 synthetic points in five stretched ellipsoids, as ``X1`` and ``X2``."""
    return _load("cluster2_data.csv")


def ellipsoid_labels() -> NDArray[np.int64]:
    """Return the ellipsoid, 0 to 4, that each row of `load_ellipsoids` was drawn from."""
    return _load("cluster2_labels.csv")["label"].to_numpy(copy=True)


def nine_points() -> NDArray[np.float64]:
    """Return nine points in the plane that make two clusters, or three, shape (9, 2)."""
    points = [(3, 1), (5, 1), (2, 3), (8, 2), (9, 3), (7, 1), (15, 15), (13, 16), (14, 14)]
    return np.array(points, dtype=np.float64)


def load_penguins() -> pd.DataFrame:
    """Return the 344 Palmer penguins, gaps included, with a row number as ``penguin_id``."""
    return _load("penguins.csv")


def load_gapminder() -> pd.DataFrame:
    """Return life expectancy, population and income for 142 countries, from 1952 to 2007."""
    return _load("gapminder.csv")


def load_photo(name: str = "coffee") -> NDArray[np.uint8]:
    """Return the photo ``"coffee"`` or ``"cat"`` as RGB values, shape (height, 400, 3)."""
    if name not in PHOTOS:
        raise ValueError(f"No photo is called {name!r}. There are: {', '.join(PHOTOS)}.")
    with Image.open(path(f"{name}.png")) as photo:
        return np.array(photo)


def _load(filename: str) -> pd.DataFrame:
    return pd.read_csv(path(filename))
