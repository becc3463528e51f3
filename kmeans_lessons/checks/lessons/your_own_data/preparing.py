"""Making one row for each thing, and putting its columns on one scale."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import Array


def _by_buyer(buyers: Array, amounts: Array, summary: Function = np.mean) -> Array:
    bought = [amounts[buyers == buyer] for buyer in np.unique(buyers)]
    return np.array([(len(own), summary(own)) for own in bought], dtype=float)


def _as_first_seen(buyers: Array, amounts: Array) -> Array:
    return _by_buyer(buyers, amounts)[np.unique(buyers, return_index=True)[1].argsort()]


def _purchases(rng: Generator) -> Iterator[Case]:
    """Card numbers with gaps between them, in no order, and purchases that repeat exactly."""
    for m, n in ((2, 5), (3, 7), (1, 4), (4, 4), (9, 40)):
        cards = rng.choice(np.arange(5, 200), m, replace=False)
        buyers = rng.permutation(np.concatenate([cards, rng.choice(cards, n - m)]))
        yield buyers, rng.uniform(1, 80, n).round(2)
        yield buyers, rng.choice([3, 4, 20], n)


buyer_features = Exercise(
    name="buyer_features",
    reference=lambda buyers, amounts: _by_buyer(buyers, amounts),
    examples=[(np.array([42, 7, 42, 42, 19, 7]), np.array([5, 30, 5, 12, 9, 41]))],
    cases=_purchases,
    hints=(
        "`np.unique(buyers)` lists each buyer once, in increasing order.",
        "For one buyer, `amounts[buyers == buyer]` holds their purchases. You need its length "
        "and its mean.",
    ),
    mistakes=[
        Mistake(
            "total-for-mean",
            "Your second column is each buyer's total. That grows with the number of purchases, "
            "which has its own column already. Use the mean.",
            like=lambda B, A: _by_buyer(B, A, np.sum),
        ),
        Mistake(
            "first-seen-order",
            "Your rows are in the order in which the buyers first appear. Sort them by card.",
            like=_as_first_seen,
        ),
        Mistake(
            "card-as-feature",
            "Your result has the card number as a column. It names a row, and is not a feature.",
            like=lambda B, A: np.column_stack([np.unique(B), _by_buyer(B, A)]),
        ),
        Mistake(
            "row-per-purchase",
            "You have a row for each purchase, so frequent buyers would count many times over. "
            "Give each buyer one row.",
            like=lambda B, A: _by_buyer(B, A)[np.unique(B, return_inverse=True)[1]],
        ),
        Mistake(
            "integer-array",
            "Your means are whole numbers: they were written into an integer array.",
            like=(
                lambda B, A: _by_buyer(B, A).astype(int),
                lambda B, A: _by_buyer(B, A).astype(A.dtype),
            ),
        ),
        Mistake(
            "rearranged",
            "The figures are right, but not in their places. Each row is one buyer: first the "
            "number of purchases, then the mean.",
            like=(lambda B, A: _by_buyer(B, A).T, lambda B, A: _by_buyer(B, A)[:, ::-1]),
        ),
        Mistake(
            "cards-as-positions",
            "You have a row for every number up to the highest card. Most of those numbers "
            "belong to nobody.",
            when=lambda t: len(t.got) == t["buyers"].max() + 1,
        ),
    ],
)


def _logged(X: Array, skewed: list[int], log: Function = np.log10) -> Array:
    return np.column_stack([log(x) if j in skewed else x * 1.0 for j, x in enumerate(X.T)])


def _z(X: Array, axis: int | None = 0, ddof: int = 0) -> Array:
    return (X - X.mean(axis, keepdims=True)) / X.std(axis, ddof=ddof, keepdims=True)


def _skewed_tables(rng: Generator) -> Iterator[Case]:
    """Any columns may be skewed, or none. The others hold negative numbers, or do not."""
    for n, d, skewed in ((4, 2, [0]), (5, 3, [2, 0]), (6, 1, [0]), (4, 3, []), (30, 5, [1, 4])):
        for whole, lowest in ((False, -9), (True, 1)):
            X = rng.uniform(lowest, 90, (n, d))
            X[:, skewed] = 10 ** rng.uniform(0 if whole else -2, 2, (n, len(skewed)))
            X[0] = 4000 + 100 * np.arange(d)
            yield (X.astype(int) if whole else X), skewed


log_and_scale = Exercise(
    name="log_and_scale",
    reference=lambda X, skewed: _z(_logged(X, skewed)),
    examples=[(np.array([[50.0, 10.0], [70.0, 100.0], [75.0, 1000.0]]), [1])],
    cases=_skewed_tables,
    hints=(
        "Work on a float copy of X. `X[:, skewed]` picks out the listed columns.",
        "Take the logarithms first. Then subtract each column's mean and divide by its standard "
        "deviation, both taken along axis 0.",
    ),
    mistakes=[
        Mistake(
            "scaled-first",
            "You standardise before you take logarithms. Values below the mean are negative by "
            "then, and have no logarithm.",
            like=(lambda X, s: _logged(_z(X), s), lambda X, s: _logged(_z(X), s, np.log)),
        ),
        Mistake(
            "no-logarithm",
            "The columns are standardised, but no logarithm reaches the result. Did you store it?",
            like=lambda X, s: _z(X),
        ),
        Mistake(
            "every-column-logged",
            "You take the logarithm of every column. Only the listed ones should have it.",
            like=lambda X, s: _z(np.log10(X)),
        ),
        Mistake(
            "one-added",
            "You add 1 before taking the logarithm. That is for columns with zeros, and these "
            "have none.",
            like=lambda X, s: _z(_logged(X, s, np.log1p)),
        ),
        Mistake(
            "integer-array",
            "The logarithms lose their fractions, because they are written into an integer array.",
            like=(
                lambda X, s: _z(_logged(X, s).astype(X.dtype)),
                lambda X, s: _z(_logged(X, s, np.log).astype(X.dtype)),
            ),
        ),
        Mistake(
            "wrong-axis",
            "You standardise the rows, or the whole array at once. Each column needs its own mean "
            "and its own standard deviation.",
            like=(lambda X, s: _z(_logged(X, s), None), lambda X, s: _z(_logged(X, s), 1)),
        ),
        Mistake(
            "stale-mean",
            "You take the mean and the standard deviation before the logarithms. Take them after.",
            like=(
                lambda X, s: (_logged(X, s) - X.mean(0)) / X.std(0),
                lambda X, s: (_logged(X, s, np.log) - X.mean(0)) / X.std(0),
            ),
        ),
        Mistake(
            "sample-deviation",
            "Your standard deviation divides by n - 1, as pandas does. NumPy's divides by n.",
            like=lambda X, s: _z(_logged(X, s), ddof=1),
        ),
        Mistake(
            "not-scaled",
            "The logarithms are there, but the columns are not standardised afterwards.",
            like=(_logged, lambda X, s: _logged(X, s, np.log)),
        ),
    ],
)
