"""A small corpus for clustering text."""

import pandas as pd

from .datasets import path


def load_documents() -> pd.DataFrame:
    """Return 48 short, model-written texts on four topics, as columns ``topic`` and ``text``."""
    return pd.read_csv(path("documents.csv"))
