"""Making one row for each buyer."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Function, Trial
from ...geometry import Array
from .inputs import by_label


def _by_buyer(buyers: Array, amounts: Array, summary: Function = np.mean) -> Array:
    counts = by_label(np.size, amounts, buyers)
    return np.column_stack([counts, by_label(summary, amounts, buyers)]).astype(float)


def _purchases(rng: Generator) -> Iterator[Case]:
    """Card numbers with gaps, in no order, and purchases that repeat or cost nothing."""
    for m, n in ((2, 7), (3, 8), (1, 7), (7, 7), (9, 40)):
        cards = rng.choice(np.arange(5, 200), m, replace=False)
        buyers = rng.permutation(np.concatenate([cards, rng.choice(cards, n - m)]))
        yield buyers, rng.uniform(1, 80, n).round(2)
        yield buyers, rng.choice([3, 4, 20], n)
    yield np.array([81, 7, 81, 30, 7, 81]), np.array([2, 15, 2, 60, 8, 19]) + rng.integers(9)
    yield np.array([4, 0, 4, 2, 0, 4]), np.array([0.0, 5, 8, 3, 6, 1])


buyer_features = Exercise(
    name="buyer_features",
    reference=lambda buyers, amounts: _by_buyer(buyers, amounts),
    examples=[(np.array([42, 7, 42, 42, 19, 7]), np.array([5, 30, 5, 12, 9, 41]))],
    cases=_purchases,
    valid=lambda buyers, amounts: buyers.dtype.kind == "i" and np.r_[buyers, amounts].min() >= 0,
    shapes={"buyers": "purchases", "amounts": "purchases"},
    hints=(
        "`np.unique(buyers)` lists each buyer once, in increasing order.",
        "For one buyer, `amounts[buyers == buyer]` holds their purchases. You need its length "
        "and its mean.",
    ),
)


@buyer_features.trait
def repeated_amount(buyers: Array, amounts: Array) -> bool:
    """A buyer spends the same amount twice."""
    return len(set(zip(buyers, amounts, strict=True))) < len(buyers)


@buyer_features.trait
def holds_zero(buyers: Array, amounts: Array) -> bool:
    """An amount or a card number is 0."""
    return 0 in buyers or 0 in amounts


@buyer_features.trait
def several_buyers(buyers: Array, amounts: Array) -> bool:
    """There are several buyers."""
    return len(set(buyers)) > 1


@buyer_features.trait
def repeated_buyer(buyers: Array, amounts: Array) -> bool:
    """A buyer makes several purchases."""
    return len(set(buyers)) < len(buyers)


@buyer_features.mistake
def total_for_mean(buyers: Array, amounts: Array) -> Array:
    """Your second column is each buyer's total. That grows with the number of purchases, which has
    its own column already. Use the mean."""
    return _by_buyer(buyers, amounts, np.sum)


@buyer_features.mistake
def median_for_mean(buyers: Array, amounts: Array) -> Array:
    """Your second column is each buyer's median amount. It should be their mean."""
    return _by_buyer(buyers, amounts, np.median)


@buyer_features.mistake
def wrong_count(buyers: Array, amounts: Array) -> Iterator[Array]:
    """Your second column is each buyer's total divided by the number of all the purchases, or of
    all the buyers. A buyer's mean divides by their own number of purchases."""
    totals = _by_buyer(buyers, amounts, np.sum)
    yield from (totals / [1, len(buyers)], totals / [1, len(totals)])


@buyer_features.mistake
def overall_mean(buyers: Array, amounts: Array) -> Array:
    """Every buyer has the mean of all the purchases. Each should have the mean of their own."""
    return _by_buyer(buyers, np.full(len(amounts), amounts.mean()))


@buyer_features.mistake
def first_seen_order(buyers: Array, amounts: Array) -> Array:
    """Your rows are in the order in which the buyers first appear. Sort them by card."""
    return _by_buyer(buyers, amounts)[np.unique(buyers, return_index=True)[1].argsort()]


@buyer_features.mistake
def card_as_feature(buyers: Array, amounts: Array) -> Iterator[Array]:
    """Your result has the card number as a column. It names a row, and is not a feature: the two
    columns are the number of purchases and the mean amount."""
    table = np.column_stack([np.unique(buyers), _by_buyer(buyers, amounts)])
    yield from (table, table[:, [0, 2]])


@buyer_features.mistake
def row_per_purchase(buyers: Array, amounts: Array) -> Iterator[Array]:
    """You have a row for each purchase, so frequent buyers would count many times over. Give each
    buyer one row."""
    rows = np.unique(buyers, return_inverse=True)[1]
    yield from (_by_buyer(buyers, amounts)[order] for order in (rows, np.sort(rows)))


@buyer_features.mistake
def integer_array(buyers: Array, amounts: Array) -> Iterator[Array]:
    """Your means have lost their fractions. Are they written into an array of integers, or divided
    with `//`?"""
    for kind in (int, amounts.dtype):
        yield _by_buyer(buyers, amounts).astype(kind)


@buyer_features.mistake
def rearranged(buyers: Array, amounts: Array) -> Iterator[Array]:
    """The figures are right, but not in their places. Each row is one buyer: first the number of
    purchases, then the mean."""
    table = _by_buyer(buyers, amounts)
    yield from (table.T, table[:, ::-1], table.T.reshape(-1, 2), table.ravel(), table.T.ravel())


@buyer_features.symptom
def rows_out_of_order(trial: Trial) -> bool:
    """Your rows are right, but not in increasing order of card number. Do the cards come from a
    `set`, which has no order, or are the rows sorted by something else?"""
    return (
        difference(sorted(np.asarray(trial.got).tolist()), sorted(trial.expected.tolist())) is None
    )


@buyer_features.symptom
def cards_as_positions(trial: Trial) -> bool | None:
    """Your result has as many rows as there are numbers up to the highest card. Are card numbers
    used as row numbers? Only the cards that appear get a row."""
    rows = trial["buyers"].max() + 1
    return np.shape(trial.got) == (rows, 2) if rows > len(trial["buyers"]) else None
