"""Weighing words by how rare they are."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array
from .inputs import word_counts


def _collections(rng: Generator) -> Iterator[Case]:
    for n, d in ((2, 3), (4, 3), (4, 4), (3, 6), (15, 20)):
        yield (word_counts(rng, n, d),)
    yield (np.column_stack([word_counts(rng, 5, 2), rng.integers(1, 400, size=5)]),)
    yield (np.vstack([word_counts(rng, 3, 5), np.zeros(5, dtype=int)]),)


def _containing(counts: Array) -> Array:
    return np.count_nonzero(counts, axis=0)


def _rarity(counts: Array) -> Array:
    return -np.log(_containing(counts) / len(counts))


def _weights(counts: Array) -> Array:
    return _rarity(counts) * counts


tfidf_weights = Exercise(
    name="tfidf_weights",
    reference=_weights,
    examples=[(np.array([[3, 2, 0, 0], [1, 0, 1, 0], [4, 0, 2, 5]]),)],
    cases=_collections,
    valid=lambda counts: counts.dtype.kind == "i" and counts.min() >= 0 and counts.any(0).all(),
    shapes={"counts": "documents words"},
    hints=(
        "First find one number for each word: how many documents contain it at all.",
        "`counts > 0` is True where a document contains a word. Add that up down each column.",
        "Put those numbers through the formula's logarithm. Broadcasting then multiplies each "
        "column of `counts` by its own word's result.",
    ),
)


@tfidf_weights.trait
def is_not_square(counts: Array) -> bool:
    """The numbers of documents and of words differ."""
    return counts.shape[0] != counts.shape[1]


@tfidf_weights.mistake
def occurrences_for_documents(counts: Array) -> Array:
    """Your weights follow how often each word occurs in all. Count the documents that contain it: a
    document counts once, however often it repeats the word."""
    return counts * np.log(len(counts) / counts.sum(0))


@tfidf_weights.mistake
def wrong_axis(counts: Array) -> Iterator[Array]:
    """Your weights follow the number of different words in each document. Count the documents for
    each word: does your sum run down the columns?"""
    rarity = np.log(len(counts) / _containing(counts.T))
    yield counts * rarity[:, None]
    yield counts * rarity


@tfidf_weights.mistake
def words_for_documents(counts: Array) -> Array:
    """Your weights are what comes of taking n for the number of words. It is the number of
    documents, which are the rows."""
    return counts * np.log(counts.shape[1] / _containing(counts))


@tfidf_weights.mistake
def upside_down(counts: Array) -> Array:
    """Your weights have the wrong sign. Is the fraction inside the logarithm upside down?"""
    return -_weights(counts)


@tfidf_weights.mistake
def no_logarithm(counts: Array) -> Array:
    """Your weights are the counts times the fraction itself, and not its logarithm. So a word that
    is in every document keeps its weight."""
    return counts * np.exp(_rarity(counts))


@tfidf_weights.mistake
def logarithm_misplaced(counts: Array) -> Iterator[Array]:
    """Your weights are what comes of taking the logarithm of something other than the fraction. Do
    its brackets hold the whole fraction, and nothing else?"""
    yield counts * np.log(len(counts)) / _containing(counts)
    yield counts * np.log(len(counts)) / np.log(_containing(counts))
    yield np.log(counts * len(counts) / _containing(counts))


@tfidf_weights.mistake
def other_base(counts: Array) -> Iterator[Array]:
    """Your weights are those of a logarithm to base 10 or 2. The formula uses the natural one,
    `np.log`."""
    yield from (_weights(counts) / np.log(base) for base in (10, 2))


@tfidf_weights.mistake
def counts_left_out(counts: Array) -> Iterator[Array]:
    """Your result holds each word's rarity alone. Is that multiplied by the counts as they were
    given?"""
    yield from (_rarity(counts), (counts != 0) * _rarity(counts))


@tfidf_weights.mistake
def integer_array(counts: Array) -> Array:
    """Your weights have lost their fractions. Are they written into an array of integers, such as a
    copy of `counts`?"""
    return np.trunc(_weights(counts))


@tfidf_weights.mistake
def other_formula(counts: Array) -> Iterator[Array]:
    """Your weights are those of another form of TF-IDF, with a 1 added somewhere, as in
    scikit-learn's. Follow the lesson's formula exactly."""
    for above, below, after in ((0, 0, 1), (0, 1, 0), (1, 1, 0), (0, 1, 1), (1, 1, 1)):
        weights = counts * (np.log((len(counts) + above) / (_containing(counts) + below)) + after)
        yield from (weights, np.nan_to_num(weights / np.linalg.norm(weights, axis=1)[:, None]))
    yield counts * np.log1p(len(counts) / _containing(counts))


@tfidf_weights.mistake
def rows_rescaled(counts: Array) -> Iterator[Array]:
    """Each of your rows is the right one divided by a measure of its document's length. Other forms
    of TF-IDF do that, but the lesson's formula uses the plain counts."""
    weights = _weights(counts)
    for lengths in (counts.sum(1), np.linalg.norm(weights, axis=1)):
        yield from (weights / lengths[:, None], np.nan_to_num(weights / lengths[:, None]))
