"""Documents as points: weighting words, comparing directions and reading a centroid."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Mistake
from ...geometry import Array, squared

WORDS = np.array(
    [
        "ball",
        "flour",
        "goal",
        "moon",
        "oven",
        "root",
        "salt",
        "seed",
        "sky",
        "soil",
        "star",
        "team",
    ],
    dtype=object,
)


def _counts(rng: Generator, n: int, d: int) -> Array:
    """Word counts with many zeros, in which every document has a word and every word is used."""
    while True:
        counts = rng.integers(1, 7, size=(n, d)) * (rng.random((n, d)) < 0.55)
        if counts.any(0).all() and counts.any(1).all() and not counts.all():
            return counts


def _collections(rng: Generator) -> Iterator[Case]:
    for n, d in ((2, 3), (4, 3), (4, 4), (3, 6), (15, 20)):
        yield (_counts(rng, n, d),)
    yield (np.column_stack([_counts(rng, 5, 2), rng.integers(1, 400, size=5)]),)
    yield (np.vstack([_counts(rng, 3, 5), np.zeros(5, dtype=int)]),)


def _rarity(counts: Array) -> Array:
    return -np.log(np.mean(counts != 0, axis=0))


def _weights(counts: Array) -> Array:
    return _rarity(counts) * counts


def _unit(rows: Array) -> Array:
    return rows / np.hypot.reduce(1.0 * rows, axis=1, keepdims=True, initial=0)


def _smoothed(counts: Array, above: int, below: int, extra: int) -> Array:
    return counts * (np.log((len(counts) + above) / (np.sum(counts != 0, 0) + below)) + extra)


tfidf_weights = Exercise(
    name="tfidf_weights",
    reference=_weights,
    examples=[(np.array([[3, 2, 0, 0], [1, 0, 1, 0], [4, 0, 2, 5]]),)],
    cases=_collections,
    hints=(
        "First find one number for each word: how many documents contain it at all.",
        "`counts > 0` is True where a document contains a word. Add that up down each column.",
        "Put those numbers through the formula's logarithm. Broadcasting then multiplies each "
        "column of `counts` by its own word's result.",
    ),
    mistakes=[
        Mistake(
            "occurrences-for-documents",
            "You count how often each word occurs in all. Count the documents that contain it: "
            "a document counts once, however often it repeats the word.",
            like=lambda counts: counts * np.log(len(counts) / counts.sum(0)),
        ),
        Mistake(
            "wrong-axis",
            "You count the words in each document. Count the documents for each word, which "
            "means adding down the columns.",
            like=(
                lambda counts: counts * np.log(len(counts) / np.sum(counts != 0, 1))[:, None],
                lambda counts: counts * np.log(len(counts) / np.sum(counts != 0, 1)),
            ),
        ),
        Mistake(
            "words-for-documents",
            "Your n is the number of words. It should be the number of documents, the rows.",
            like=lambda counts: counts * np.log(counts.shape[1] / np.sum(counts != 0, 0)),
        ),
        Mistake(
            "upside-down",
            "Your weights are negative: the fraction inside the logarithm is upside down.",
            like=lambda counts: -_weights(counts),
        ),
        Mistake(
            "no-logarithm",
            "The logarithm is missing, so a word that is in every document keeps its weight.",
            like=lambda counts: counts * np.exp(_rarity(counts)),
        ),
        Mistake(
            "other-base",
            "Your logarithm has base 10 or 2. The formula uses the natural one, `np.log`.",
            like=(lambda c: _weights(c) / np.log(10), lambda c: _weights(c) / np.log(2)),
        ),
        Mistake(
            "counts-left-out",
            "You have each word's rarity, but have not multiplied it by the counts.",
            like=(_rarity, lambda counts: (counts != 0) * _rarity(counts)),
        ),
        Mistake(
            "integer-array",
            "Your weights are whole numbers: they were written into an integer array.",
            like=lambda counts: np.trunc(_weights(counts)),
        ),
        Mistake(
            "other-formula",
            "That is another form of TF-IDF, with a 1 added or with each row rescaled. "
            "Follow the lesson's formula exactly.",
            like=(
                lambda counts: _smoothed(counts, 1, 1, 1),
                lambda counts: _smoothed(counts, 0, 0, 1),
                lambda counts: _smoothed(counts, 0, 1, 0),
                lambda counts: _smoothed(counts, 1, 1, 0),
                lambda counts: _unit(_smoothed(counts, 1, 1, 1)),
                lambda counts: _unit(_weights(counts)),
                lambda counts: _weights(counts) / counts.sum(1, keepdims=True),
            ),
        ),
    ],
)


def _directions(rng: Generator) -> Iterator[Case]:
    for n, m, d in ((2, 3, 4), (3, 3, 3), (4, 1, 2), (1, 2, 5), (12, 5, 9)):
        both = rng.uniform(0.1, 5, size=(n + m, d)).round(1)
        both[0, 0] = 0
        yield both[:n], both[n:]
    counts = _counts(rng, 5, 6)
    yield counts, counts[:3] * 7
    yield counts * 1e-4, counts[::-1] * 1e5
    yield rng.normal(size=(3, 4)).round(2), rng.normal(size=(5, 4)).round(2)


def _cosine(A: Array, B: Array) -> Array:
    return squared(_unit(A), _unit(B)) / 2


cosine_table = Exercise(
    name="cosine_table",
    reference=_cosine,
    examples=[(np.array([[3, 4], [0, 2], [5, 0]]), np.array([[6, 8], [1, 0]]))],
    cases=_directions,
    tolerance=1e-5,
    hints=(
        "Divide each row by its length first. The cosine of two rows is then their dot product.",
        "`np.linalg.norm` with `axis=1, keepdims=True` gives the lengths as a column, ready to "
        "divide by.",
        "One matrix product, with the second table transposed, gives every cosine at once. "
        "Then turn the cosines into distances.",
    ),
    mistakes=[
        Mistake(
            "similarity",
            "You return the cosine, which is 1 for rows that point the same way. "
            "Their distance should be 0.",
            like=lambda A, B: 1 - _cosine(A, B),
        ),
        Mistake(
            "lengths-left-in",
            "A row's length still affects your result. Divide by the lengths of both rows.",
            like=(
                lambda A, B: 1 - np.inner(A, B),
                lambda A, B: 1 - np.inner(_unit(A), B),
                lambda A, B: 1 - np.inner(A, _unit(B)),
            ),
        ),
        Mistake(
            "wrong-axis",
            "You divide by the length of a column, or of the whole table. Each row needs its own.",
            like=(
                lambda A, B: 1 - np.inner(A, B) / np.linalg.norm(A) / np.linalg.norm(B),
                lambda A, B: 1 - np.inner(_unit(A.T).T, _unit(B.T).T),
            ),
        ),
        Mistake(
            "wrong-length",
            "You divide by something other than a row's length, which is the square root of the "
            "sum of its squares.",
            like=(
                lambda A, B: 1 - np.inner(A, B) / np.outer(A.sum(1), B.sum(1)),
                lambda A, B: 1 - np.inner(A, B) / np.outer(np.vecdot(A, A), np.vecdot(B, B)),
            ),
        ),
        Mistake(
            "transposed",
            "Your table is on its side: it needs a row for each row of A.",
            like=lambda A, B: _cosine(B, A),
        ),
        Mistake(
            "euclidean",
            "You measure the straight line between the rescaled rows. That ranks pairs in the "
            "same order, but the cosine distance is 1 minus the cosine.",
            like=(lambda A, B: 2 * _cosine(A, B), lambda A, B: np.sqrt(2 * _cosine(A, B))),
        ),
    ],
)


def _centroids(rng: Generator) -> Iterator[Case]:
    for k, d, how_many in ((2, 5, 2), (1, 4, 3), (3, 6, 1), (4, 4, 4), (5, 3, 2), (3, 12, 7)):
        weights = np.array([rng.permutation(100)[:d] for _ in range(k)]) / 100
        yield weights, rng.permutation(WORDS)[:d], how_many


def _ranked(centroids: Array, names: Any) -> Array:
    """For each centroid, the names of the columns from the heaviest to the lightest."""
    pairs = (sorted(zip(row, names, strict=True), reverse=True) for row in centroids)
    return np.array([[name for _, name in row] for row in pairs])


def _heaviest(centroids: Array, words: Array, how_many: int) -> Any:
    return _ranked(centroids, words)[:, :how_many].tolist()


top_words = Exercise(
    name="top_words",
    reference=_heaviest,
    examples=[(np.array([[0.3, 0.0, 0.6, 0.1, 0.2], [0.1, 0.5, 0.0, 0.2, 0.4]]), WORDS[:5], 2)],
    cases=_centroids,
    hints=(
        "Take one centroid at a time. You need the positions of its largest entries.",
        "`np.argsort` gives positions from the smallest entry to the largest. `[::-1]` reverses.",
        "Reverse first, then keep the first `how_many` positions, and index `words` with them.",
    ),
    mistakes=[
        Mistake(
            "lightest",
            "These are the words with the smallest weights. Sorting puts the smallest first.",
            like=(
                lambda C, words, n: _heaviest(-C, words, n),
                lambda C, words, n: np.fliplr(_heaviest(-C, words, n)),
            ),
        ),
        Mistake(
            "wrong-order",
            "You have the right words in the wrong order. The heaviest comes first.",
            like=(
                lambda *case: np.fliplr(_heaviest(*case)),
                lambda *case: np.sort(_heaviest(*case)),
            ),
        ),
        Mistake(
            "numbers-for-words",
            "You return column numbers or weights. Return the words that they belong to.",
            like=(
                lambda C, words, n: _heaviest(C, np.arange(len(words)), n),
                lambda C, words, n: -np.sort(-C)[:, :n],
            ),
        ),
        Mistake(
            "clusters-reversed",
            "You reverse the order of the clusters, not of the words within each. "
            "On a table, `[::-1]` acts on the rows.",
            like=(
                lambda C, words, n: _heaviest(-C[::-1], words, n),
                lambda C, words, n: np.fliplr(_heaviest(C[::-1], words, n)),
            ),
        ),
        Mistake(
            "wrong-count",
            "Your lists start with the right words, but do not hold `how_many` of them.",
            when=lambda t: (
                len(t.got[0]) != t["how_many"]
                and np.array_equal(t.got, _heaviest(t["centroids"], t["words"], len(t.got[0])))
            ),
        ),
    ],
)
