"""The inertia per point, of data that comes in chunks."""

from __future__ import annotations

import gc
import tracemalloc
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Function, Trial, Violation
from ...geometry import Array, points_and_centroids, squared
from ...isolation import quiet

Chunks = Sequence[Array]
FEW_CHUNKS = 4
# So many features that a number or two kept for each point weighs nothing beside the points.
WIDE_CHUNK = np.ones((2, 1024))
LONG_STREAM = 12


def _errors(chunks: Chunks, centroids: Array) -> list[Array]:
    """For each chunk, its points' squared distances to their nearest centroids."""
    return [squared(chunk, centroids).min(1) for chunk in chunks]


def _mean_error(chunks: Chunks, centroids: Array) -> float:
    return np.concatenate(_errors(chunks, centroids)).mean()


def _streams(rng: Generator) -> Iterator[Case]:
    for sizes, k, d in (((3, 3, 1), 1, 1), ((1, 5), 4, 2), ((4,), 3, 3), ((2, 6, 3) * 3, 3, 3)):
        X, centroids = points_and_centroids(rng, sum(sizes), k, d)
        yield np.split(X, np.cumsum(sizes)[:-1]), centroids
    yield np.split(X[:12], 3), centroids
    yield np.split(X[:9].astype(np.int64), [2]), centroids


def _weighed_stream() -> Iterator[Array]:
    """A long stream, which objects at its end if memory has grown by most of what it handed out."""
    yield WIDE_CHUNK.copy()
    limit = tracemalloc.get_traced_memory()[0] + 0.75 * LONG_STREAM * WIDE_CHUNK.nbytes
    yield from (WIDE_CHUNK.copy() for _ in range(LONG_STREAM))
    if tracemalloc.get_traced_memory()[0] > limit:
        gc.collect()  # What only waits to be freed is not being kept.
    if tracemalloc.get_traced_memory()[0] > limit:
        raise Violation(
            "The result is right. But on a longer stream of larger chunks, the memory that it "
            "held grew about as fast as the chunks arrived."
        )


def _watch(answer: Function, chunks: Chunks, centroids: Array) -> Any:
    """Call the answer on a stream. Keeping the chunks leaves no mark on it, so weigh that too."""
    result = answer((chunk.copy() for chunk in chunks), centroids)
    if len(chunks) > FEW_CHUNKS and difference(result, _mean_error(chunks, centroids)) is None:
        was_tracing = tracemalloc.is_tracing()
        tracemalloc.start()
        try:
            with quiet():
                answer(_weighed_stream(), np.zeros_like(WIDE_CHUNK[:1]))
        finally:
            if not was_tracing:
                tracemalloc.stop()
    return result


streamed_error = Exercise(
    name="streamed_error",
    reference=_mean_error,
    observe=_watch,
    examples=[
        ([np.c_[[1.0, 2.0, 9.0]], np.c_[[14.0]]], np.c_[[0.0, 10.0]]),
        ([np.array([[3.0, 4], [9, 1]]), np.array([[8.0, 3]])], np.array([[0.0, 0], [10, 1]])),
        (np.split(np.c_[[1.0, 2, 9, 14, 3, 8, 12]], [2, 3, 4, 5]), np.c_[[0.0, 10.0]]),
    ],
    cases=_streams,
    hints=(
        "Look at the sizes of the chunks. How much does each point of the last one count?",
        "A mean of means is right only when all the groups are equally large. Carry two totals "
        "through the loop instead, and divide once at the end.",
    ),
)


@streamed_error.trait
def has_several_chunks(chunks: Chunks, centroids: Array) -> bool:
    """There are several chunks."""
    return len(chunks) > 1


@streamed_error.trait
def has_unequal_chunks(chunks: Chunks, centroids: Array) -> bool:
    """The chunks differ in length."""
    return len(set(map(len, chunks))) > 1


@streamed_error.trait
def has_many_chunks(chunks: Chunks, centroids: Array) -> bool:
    """There are more than a few chunks."""
    return len(chunks) > FEW_CHUNKS


@streamed_error.trait
def holds_integers(chunks: Chunks, centroids: Array) -> bool:
    """The chunks are arrays of integers."""
    return chunks[0].dtype.kind == "i"


@streamed_error.mistake
def mean_of_means(chunks: Chunks, centroids: Array) -> float:
    """Every chunk has the same say in your result, so the points of a short chunk count for more
    than the others."""
    return np.mean([each.mean() for each in _errors(chunks, centroids)])


@streamed_error.mistake
def not_per_point(chunks: Chunks, centroids: Array) -> float:
    """Your result is the total. Divide it by the number of points in all the chunks."""
    return np.concatenate(_errors(chunks, centroids)).sum()


@streamed_error.mistake
def chunks_counted(chunks: Chunks, centroids: Array) -> float:
    """Your result is the total divided by the number of chunks. It should be divided by the number
    of points in them all."""
    return not_per_point(chunks, centroids) / len(chunks)


@streamed_error.mistake
def entries_counted(chunks: Chunks, centroids: Array) -> float:
    """Your result is the total divided by the number of entries, which counts each point once for
    every feature. Count the rows."""
    return _mean_error(chunks, centroids) / centroids.shape[1]


@streamed_error.mistake
def count_overwritten(chunks: Chunks, centroids: Array) -> float:
    """Your result is the total divided by the length of the last chunk alone. Is each chunk's
    length added to the count, inside the loop?"""
    return not_per_point(chunks, centroids) / len(chunks[-1])


@streamed_error.mistake
def total_overwritten(chunks: Chunks, centroids: Array) -> float:
    """Your result is the last chunk's total, divided by the number of all the points. Are each
    chunk's errors added to the total, inside the loop?"""
    return not_per_point(chunks[-1:], centroids) / sum(map(len, chunks))


@streamed_error.mistake
def means_added(chunks: Chunks, centroids: Array) -> float:
    """Your result is the sum of the chunks' means, divided by the number of points. Does each chunk
    add the sum of its errors to the total, and not their mean?"""
    return mean_of_means(chunks, centroids) * len(chunks) / sum(map(len, chunks))


@streamed_error.mistake
def one_chunk(chunks: Chunks, centroids: Array) -> Iterator[float]:
    """Only one chunk counts in your result. Do the totals carry over from chunk to chunk, and does
    the `return` come after the loop?"""
    yield from (_mean_error([chunk], centroids) for chunk in (chunks[0], chunks[-1]))


@streamed_error.mistake
def not_squared(chunks: Chunks, centroids: Array) -> Iterator[float]:
    """Your result comes from a mean of plain distances. The error is the mean of the squared
    distances: is each one squared before they are added?"""
    mean = np.sqrt(np.concatenate(_errors(chunks, centroids))).mean()
    yield from (mean, mean**2)


@streamed_error.mistake
def not_nearest(chunks: Chunks, centroids: Array) -> Iterator[float]:
    """Your result is made of other distances than each point's to its nearest centroid. Do you take
    the smallest in each point's row of the table?"""
    table = squared(np.vstack(chunks), centroids)
    yield from (table.mean(), table.sum(1).mean(), table.max(1).mean())
    yield sum(squared(chunk, centroids).min(0).sum() for chunk in chunks) / len(table)


@streamed_error.mistake
def nothing_added(chunks: Chunks, centroids: Array) -> float:
    """Your result is 0. Is anything added to the total? The chunks can be read only once, so a
    second loop over them finds nothing."""
    return 0.0


@streamed_error.symptom
def no_points_counted(trial: Trial) -> bool:
    """Your function divides by 0, or its result is infinite. Are the points counted in the same
    loop that adds up their errors? The chunks can be read only once."""
    return isinstance(trial.error, ZeroDivisionError) or np.isposinf(trial.got)


@streamed_error.symptom
def stream_as_list(trial: Trial) -> bool:
    """Your function stops because something that can only be looped over is used as a list or an
    array. Is it `chunks`? It has no length or shape, and cannot be indexed."""
    return isinstance(trial.error, TypeError | AttributeError) and "'generator'" in str(trial.error)


@streamed_error.symptom
def chunks_kept(trial: Trial) -> bool:
    """Your function needs about as much memory as all the chunks together. Are they collected or
    joined? Take what you need from each, and let it go."""
    return isinstance(trial.error, Violation)
