"""Make the synthetic data files: ``python -m kmeans_lessons.data.generate [FOLDER]``.

Both sets draw from NumPy's ``RandomState``, whose stream is frozen, so the files
come out the same in every NumPy version.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs

from kmeans_lessons.bundled import DATA

COLUMNS = ["X1", "X2"]


def blobs() -> pd.DataFrame:
    """Draw five round blobs of 200 points each."""
    points, _ = make_blobs(
        1000,
        centers=[[0.5, 2.5], [0.5, 1], [3, 2], [1.5, 1.5], [2.25, 1.75]],
        cluster_std=[0.2, 0.2, 0.2, 0.15, 0.1],
        random_state=42,
    )
    return pd.DataFrame(points, columns=COLUMNS)


def ellipsoids() -> pd.DataFrame:
    """Draw five parallel ellipsoids of 200 points each, with the ``label`` of each point.

    They are tilted by 30 degrees, so that scaling the columns does not make them round.
    """
    centres = np.array([[5.1, 9.5], [3.3, 2.8], [5.4, 5.7], [5.1, 7.4], [1.5, 4.6]])
    noise, labels = make_blobs(1000, centers=np.zeros_like(centres), random_state=42)
    cos, sin = np.cos(np.pi / 6), np.sin(np.pi / 6)
    points = centres[labels] + (noise * [1.3, 0.2]) @ [[cos, sin], [-sin, cos]]
    return pd.DataFrame(points.round(6), columns=COLUMNS).assign(label=labels)


def generate(folder: Path) -> list[Path]:
    """Write the synthetic files into ``folder`` and return their paths."""
    stretched = ellipsoids()
    tables = {
        folder / "cluster1_data.csv": blobs(),
        folder / "cluster2_data.csv": stretched[COLUMNS],
        folder / "cluster2_labels.csv": stretched[["label"]],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for file, table in tables.items():
        table.to_csv(file, index=False, lineterminator="\n")
    return list(tables)


def main() -> None:
    """Write the files into the folder named on the command line, or over the bundled ones."""
    parser = argparse.ArgumentParser(description="Make the synthetic data files.")
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    for file in generate(parser.parse_args().folder):
        print(f"Wrote {file}")


if __name__ == "__main__":
    main()
