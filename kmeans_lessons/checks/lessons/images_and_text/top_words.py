"""Reading a centroid by its heaviest words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Trial
from ...geometry import Array

WORDS = np.array(
    ["moon", "goal", "star", "ball", "oven", "root", "salt", "seed", "sky", "soil", "tea", "flour"],
    dtype=object,
)


def _centroids(rng: Generator) -> Iterator[Case]:
    for k, d, how_many in ((2, 5, 2), (1, 4, 3), (3, 6, 1), (4, 4, 4), (5, 3, 2), (3, 12, 7)):
        weights = np.array([rng.permutation(100)[:d] for _ in range(k)]) / 100
        yield weights, rng.permutation(WORDS)[:d], how_many
    yield weights / 100, rng.permutation(WORDS), 3
    yield np.array([[5.0, 1, 5, 3, 0], [0, 2, 0, 0, 0]]), WORDS[:5], 3


def _heaviest(centroids: Array, words: Array, how_many: int) -> Any:
    return words[np.argsort(-centroids)[:, :how_many]].tolist()


def _rankings(centroids: Array) -> Iterator[Array]:
    """Each row's columns from the heaviest down, with equal weights in either order."""
    yield from (np.argsort(-centroids), np.argsort(centroids)[:, ::-1])


def _lists(trial: Trial) -> list[list[Any]] | None:
    """The result as one list for each centroid, if it has that form."""
    rows = list(trial.got) if np.iterable(trial.got) else []
    are_lists = all(hasattr(row, "__getitem__") and np.iterable(row) for row in rows)
    has_form = are_lists and not any(isinstance(row, str) for row in rows)
    return list(map(list, rows)) if has_form and len(rows) == len(trial["centroids"]) else None


def _judge_words(trial: Trial) -> str | None:
    """Compare the weights of the words, so that equal ones may come in any order."""
    if (lists := _lists(trial)) is None:
        return "The result should be a list that holds one list of words for each centroid."
    for j, (chosen, right) in enumerate(zip(lists, trial.expected, strict=True)):
        weight = dict(zip(trial["words"], trial["centroids"][j].tolist(), strict=True))
        if not all(isinstance(word, str) and word in weight for word in chosen):
            return f"List {j} holds something that is not one of the words."
        if len(set(chosen)) < len(chosen):
            return f"List {j} holds a word more than once."
        found, wanted = ([weight[word] for word in words] for words in (chosen, right))
        if found != wanted:
            return f"The words of list {j} have the weights {found}, and should have {wanted}."
    return None


top_words = Exercise(
    name="top_words",
    reference=_heaviest,
    judge=_judge_words,
    examples=[(np.array([[3.0, 0, 6, 1, 2], [1, 5, 0, 2, 4]]), WORDS[:5], 2)],
    cases=_centroids,
    valid=lambda centroids, words, how_many: 1 <= how_many <= len(words),
    shapes={"words": "d", "how_many": "= top"},
    hints=(
        "Take one centroid at a time. You need the positions of its largest entries.",
        "`np.argsort` gives positions from the smallest entry to the largest. `[::-1]` reverses.",
        "Reverse first, then keep the first `how_many` positions, and index `words` with them.",
    ),
)


@top_words.trait
def has_equal_weights(centroids: Array, words: Array, how_many: int) -> bool:
    """Two words have equal weights in a centroid."""
    return not np.diff(np.sort(centroids)).all()


@top_words.trait
def wants_all(centroids: Array, words: Array, how_many: int) -> bool:
    """`how_many` is the number of words."""
    return how_many == len(words)


@top_words.mistake
def lightest(centroids: Array, words: Array, how_many: int) -> Iterator[Array]:
    """These are the words with the smallest weights. Sorting puts the smallest first: which end do
    you take?"""
    for ranking in _rankings(centroids):
        yield from (words[ranking[:, ::-1][:, :how_many]], words[ranking[:, -how_many:]])


@top_words.mistake
def wrong_order(centroids: Array, words: Array, how_many: int) -> Iterator[Array]:
    """These are the right words in the wrong order. The heaviest comes first."""
    for ranking in _rankings(centroids):
        top = ranking[:, :how_many]
        yield from (words[top[:, ::-1]], np.sort(words[top]), words[np.sort(top)])


@top_words.mistake
def numbers_for_words(centroids: Array, words: Array, how_many: int) -> Iterator[Array]:
    """These are column numbers or weights. Return the words that they belong to."""
    yield from (ranking[:, :how_many] for ranking in _rankings(centroids))
    yield -np.sort(-centroids)[:, :how_many]


@top_words.mistake
def clusters_reversed(centroids: Array, words: Array, how_many: int) -> Iterator[Array]:
    """Your lists run from the last centroid to the first, each with its lightest word first. Is
    there a `[::-1]` on a whole table? It reverses the rows, and not what is in each."""
    rising = np.argsort(centroids)[::-1]
    yield from (words[rising[:, :how_many]], words[rising[:, -how_many:]])


@top_words.mistake
def alphabetical(centroids: Array, words: Array, how_many: int) -> Iterator[Any]:
    """Your words are picked by their place in the alphabet, whatever their weights. Do you sort
    pairs? They go by their first entry, unless there is a `key`."""
    for ranked in (sorted(words), sorted(words, reverse=True)):
        yield [ranked[:how_many]] * len(centroids)


@top_words.symptom
def wrong_count(trial: Trial) -> bool:
    """Not every list in your result has `how_many` entries. Does anything else decide how many are
    kept, or does a slice end in the wrong place?"""
    return any(len(chosen) != trial["how_many"] for chosen in _lists(trial) or [])


@top_words.symptom
def word_repeated(trial: Trial) -> bool:
    """A word comes more than once in one of your lists. Do you look a word up by its weight, or
    give a used word a weight of 0? Several words can have the same weight."""
    lists = _lists(trial) or []
    return any(chosen.count(word) > 1 for chosen in lists for word in trial["words"])
