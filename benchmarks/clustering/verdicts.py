"""Count how often choose_k is right, beside the gap statistic and the best silhouette."""

import argparse
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.preprocessing import scale

from kmeans_lessons import data
from kmeans_lessons.clustering import adjusted_rand_index, compare_ks, kmeans

from . import clouds

SIZES = 100, 300, 1_000, 5_000
KS = range(1, 11)
LEAST_SILHOUETTE = 0.25
GAP_REFERENCES, GAP_ROWS = 10, 5_000
PEERS = ["gap statistic", "best silhouette"]


def gap_statistic_k(X: np.ndarray, ks: range, rng: np.random.Generator) -> int:
    """Tibshirani, Walther and Hastie's rule, with uniform noise in the principal axes' box."""
    X = X[rng.permutation(len(X))[:GAP_ROWS]]
    X = X - X.mean(axis=0)
    X = X @ np.linalg.svd(X, full_matrices=False)[2].T
    noise = rng.uniform(X.min(axis=0), X.max(axis=0), (GAP_REFERENCES, *X.shape))
    previous = -np.inf
    for k in ks:
        logs = np.log([kmeans(points, k, random_state=rng).inertia for points in (X, *noise)])
        gap, error = logs[1:].mean() - logs[0], logs[1:].std() * np.sqrt(1 + 1 / GAP_REFERENCES)
        if previous >= gap - error:
            return k - 1
        previous = gap
    return ks[-1]


def answers(X: np.ndarray, rng: np.random.Generator, ks: range = KS) -> dict[str, int | str]:
    choice = compare_ks(X, ks, random_state=rng)
    scores = choice.table["silhouette"]
    return {
        "evidence": choice.evidence,
        "choose_k": choice.best_k,
        "gap statistic": gap_statistic_k(X, ks, rng),
        "best silhouette": scores.idxmax() if scores.max() > LEAST_SILHOUETTE else 1,
    }


def generators(name: str, count: int) -> Iterator[np.random.Generator]:
    return (np.random.default_rng([zlib.crc32(name.encode()), run]) for run in range(count))


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def single_clouds(runs: int) -> None:
    def counts(found: pd.DataFrame) -> list[int]:
        kinds = [(found["evidence"] == kind).sum() for kind in ("none", "overlapping", "separate")]
        return [len(found), *kinds, *(found[PEERS] == 1).sum()]

    titles = "runs", "none", "overlapping", "separate", *(f"{peer}: k = 1" for peer in PEERS)
    for title, kinds in ("plain cloud", clouds.PLAIN), ("shaped cloud", clouds.SHAPED):
        header(title, *titles)
        tables = []
        for name, draw in kinds.items():
            sizes = np.resize(SIZES, runs)
            pairs = zip(generators(name, runs), sizes, strict=True)
            found = [answers(scale(draw(rng, n).astype(float)), rng) for rng, n in pairs]
            tables.append(pd.DataFrame(found, index=sizes))
            row(name, *counts(tables[-1]))
        for n, found in pd.concat(tables).groupby(level=0):
            row(f"all, {n:,} rows", *counts(found))
        row("**all**", *counts(pd.concat(tables)))


def planted_groups(runs: int) -> None:
    def measure(name: str, draw: Callable[[np.random.Generator], np.ndarray], count: int) -> None:
        found = pd.DataFrame([answers(draw(rng), rng) for rng in generators(name, count)])
        right = found[["choose_k", *PEERS]] == 2
        separate = (found["evidence"] == "separate").sum()
        row(name, count, right["choose_k"].sum(), separate, *right[PEERS].sum())

    header(
        "two groups", "runs", "k = 2", "separate, at any k", *(f"{peer}: k = 2" for peer in PEERS)
    )
    for name, draw in clouds.PLANTED.items():
        measure(name, lambda rng, draw=draw: scale(draw(rng)), runs)
    for name, draw in clouds.FAR.items():
        measure(name, draw, max(1, runs // 5))


def public_sets(folder: Path, runs: int) -> bool:
    """Print the answers on Wholesale and the labelled sets, and say if all of ours were right."""
    wholesale = pd.read_csv(folder / "wholesale.csv")
    amounts = data.prepare(wholesale.drop(columns=["Channel", "Region"])).X
    sets = {"wholesale": (amounts, wholesale["Channel"].to_numpy())}
    for path in sorted(folder.glob("*.csv.gz")):
        table = pd.read_csv(path).to_numpy(float)
        sets[path.name.partition(".")[0]] = table[:, :-1], table[:, -1]

    header("public set", "true k", "runs", "right", "evidence", "ARI", *(f"{p}: k" for p in PEERS))
    all_right = True
    for name, (X, labels) in sets.items():
        k = len(np.unique(labels))
        count = runs if name == "wholesale" else max(1, runs // 20)
        found = pd.DataFrame([answers(X, rng, range(1, k + 9)) for rng in generators(name, count)])
        agreement = adjusted_rand_index(labels, kmeans(X, k, random_state=0).labels)
        right, commonest = (found["choose_k"] == k).sum(), found.mode().iloc[0]
        peers = commonest[PEERS].astype(int)
        row(name, k, count, right, commonest["evidence"], f"{agreement:.2f}", *peers)
        all_right &= right >= 0.9 * count
    return all_right


def main() -> int:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("--runs", type=int, default=100, help="for each kind of data")
    parser.add_argument("--only", choices=["clouds", "groups"], help="print just these tables")
    parser.add_argument(
        "--reference-data",
        type=Path,
        metavar="FOLDER",
        help="judge wholesale.csv and labelled sets (*.csv.gz, label last) instead, and exit 1 "
        "unless each gets its true k 9 times in 10",
    )
    arguments = parser.parse_args()
    if folder := arguments.reference_data:
        if not (folder / "wholesale.csv").is_file():
            parser.error(f"{folder} holds no wholesale.csv")
        return 0 if public_sets(folder, arguments.runs) else 1
    if arguments.only != "groups":
        single_clouds(arguments.runs)
    if arguments.only != "clouds":
        planted_groups(arguments.runs)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
