"""Passing each cluster's class on to its core."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, shape_problem
from ...exercise import Case, Exercise, Function, Trial
from ...geometry import Array


def _ranks(labels: Array, distances: Array) -> Array:
    """For each point, how many members of its cluster are nearer to the centroid."""
    return np.sum(np.equal.outer(labels, labels) & np.greater.outer(distances, distances), axis=1)


def _spread(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    untied = np.argsort(np.argsort(distances, kind="stable"))
    return np.where(_ranks(labels, untied) < most, answers[labels], -1)


def _answered(rng: Generator) -> Iterator[Case]:
    """Clusters larger and smaller than ``most``, some empty, and classes that repeat."""
    for sizes, answers, most in (
        ((3, 4), (4, 0), 2),
        ((5,), (7,), 3),
        ((4, 2, 3), (1, 2, 0), 1),
        ((1, 6, 3), (0, 12, 4), 3),
        ((4, 0, 5), (0, 5, 1), 2),
        ((0, 3, 4, 0), (3, 8, 2, 6), 2),
        ((2, 3), (9, 4), 50),
        ((3, 3), (6, 6), 2),
        ((9, 7, 12, 5, 8), (7, 0, 300, 7, 4), 5),
    ):
        labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        distances = rng.permutation(99)[: len(labels)] / 10 * (labels + 1) + labels / 100
        yield labels, distances, np.array(answers), most
    yield labels, distances * 1e12, np.array(answers), most
    for some in (
        [2.0, 1, 2, 2],  # A tie at the cut.
        [1.0, 1, 1, 5],  # A tie for first place.
        [3.0, 1, 2, 3],  # A tie between clusters.
        [4.0, 0, 3, 0],  # Points on their centroids.
        [0.4, 0.1, 0.2, 0.3],  # Only fractions decide.
    ):
        yield np.array([0, 0, 0, 1]), np.array(some), rng.permutation([5, 3]), 2


def _judge_classes(trial: Trial) -> str | None:
    """Equally distant members may stand in for each other."""
    labels, distances, answers, most = trial.inputs.values()
    if problem := shape_problem(trial.got, labels.shape):
        return problem
    got = np.asarray(as_numbers(trial.got, 1))
    for j, answer in enumerate(answers):
        rows = np.flatnonzero(labels == j)
        given, others = rows[got[rows] == answer], rows[got[rows] != answer]
        for row in others[got[others] != -1]:
            return f"Point {row} gets {got[row]:g}, which is neither -1 nor its class, {answer}."
        if len(given) != (due := min(most, len(rows))):
            return (
                f"Cluster {j}'s class goes to {len(given)} of its points, and should go to {due}."
            )
        for far, near in np.argwhere(np.greater.outer(distances[given], distances[others])):
            return f"Point {given[far]} gets its class, but point {others[near]} is nearer."
    return None


def _is_allowed(labels: Array, distances: Array, answers: Array, most: int) -> bool:
    return answers.dtype.kind == "i" and min(distances.min(), answers.min(), most - 1) >= 0


spread_classes = Exercise(
    name="spread_classes",
    reference=_spread,
    examples=[(np.array([1, 0, 1, 1]), np.array([9.0, 5, 4, 6]), np.array([7, 3]), 2)],
    cases=_answered,
    judge=_judge_classes,
    valid=_is_allowed,
    shapes={"distances": "n", "answers": "k", "most": "= core"},
    hints=(
        "Start with -1 for every point. Then fill in one cluster at a time.",
        "Get the row numbers of the cluster's members, and put them in order of distance.",
        "`np.argsort` of the members' distances gives places among the members. Index the row "
        "numbers with the first `most` places, and write the cluster's answer to those rows.",
    ),
)


@spread_classes.trait
def small_cluster(labels: Array, distances: Array, answers: Array, most: int) -> bool:
    """A cluster has some points, but fewer than `most`."""
    return np.unique(labels, return_counts=True)[1].min() < most


@spread_classes.trait
def no_point_to_spare(labels: Array, distances: Array, answers: Array, most: int) -> bool:
    """A cluster has no more than `most` points."""
    return np.bincount(labels, minlength=len(answers)).min() <= most


@spread_classes.trait
def shared_class(labels: Array, distances: Array, answers: Array, most: int) -> bool:
    """Two clusters have the same class."""
    return len(set(answers)) < len(answers)


@spread_classes.trait
def class_zero(labels: Array, distances: Array, answers: Array, most: int) -> bool:
    """A cluster has the class 0."""
    return 0 in answers


@spread_classes.trait
def equal_distances(labels: Array, distances: Array, answers: Array, most: int) -> bool:
    """Two distances are equal."""
    return len(set(distances)) < len(distances)


def _written_to(rows: Function, labels: Array, distances: Array, answers: Array) -> Array:
    """The result when each class goes to ``rows(members, order of their distances)``."""
    result = np.full_like(labels, -1)
    for j, answer in enumerate(answers):
        members = np.flatnonzero(labels == j)
        result[rows(members, distances[members].argsort())] = answer
    return result


@spread_classes.mistake
def everyone(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    """Every point gets a class. Only the `most` nearest of each cluster should."""
    return answers[labels]


@spread_classes.mistake
def written_to_a_copy(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    """No point gets a class. Do you index twice before assigning? Indexing with a mask makes a
    copy, and what is written into that is lost."""
    return np.full(len(labels), -1)


@spread_classes.mistake
def labels_for_classes(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    """The right points get their cluster's number, not its class. The class is the cluster's entry
    in `answers`."""
    return _spread(labels, distances, np.arange(len(answers)), most)


@spread_classes.mistake
def farthest(labels: Array, distances: Array, answers: Array, most: int) -> Iterator[Array]:
    """The class goes to the farthest members of each cluster, not the nearest."""
    yield _spread(labels, -distances, answers, most)
    yield _written_to(lambda members, order: members[order[-most:]], labels, distances, answers)
    yield _written_to(lambda members, order: members[order[most:]], labels, distances, answers)


@spread_classes.mistake
def not_by_cluster(labels: Array, distances: Array, answers: Array, most: int) -> Iterator[Array]:
    """The points that get a class are the nearest of the whole data set. Choose within each
    cluster."""
    for count in (most, most * len(answers)):
        yield np.where(distances.argsort().argsort() < count, answers[labels], -1)


@spread_classes.mistake
def place_in_cluster(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    """The classes land on the wrong rows. Are places within a cluster used as if they were row
    numbers of the whole data set?"""
    return _written_to(lambda members, order: order[:most], labels, distances, answers)


@spread_classes.mistake
def order_for_rank(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    """The right number of members get the class, but not the nearest. Is the result of `argsort`
    read as each member's rank? It lists the members, nearest first."""
    return _written_to(lambda members, order: members[order < most], labels, distances, answers)


@spread_classes.mistake
def not_sorted(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    """The class goes to the first members in row order. Are they put in order of distance?"""
    return _written_to(lambda members, order: members[:most], labels, distances, answers)


@spread_classes.mistake
def zero_for_unknown(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    """The other points get 0, which is a real class. They should get -1."""
    return np.maximum(_spread(labels, distances, answers, most), 0)


@spread_classes.mistake
def off_by_one(labels: Array, distances: Array, answers: Array, most: int) -> Iterator[Array]:
    """The class goes to one member more, or one fewer, than `most`."""
    yield _spread(labels, distances, answers, most + 1)
    yield _spread(labels, distances, answers, most - 1)


@spread_classes.mistake
def most_as_distance(labels: Array, distances: Array, answers: Array, most: int) -> Iterator[Array]:
    """The class goes to the points within a distance of `most`. But `most` counts points."""
    for is_near in (distances < most, distances <= most):
        yield np.where(is_near, answers[labels], -1)


@spread_classes.mistake
def ties_all_taken(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    """Where distances are equal, more than `most` members get the class. Do you choose by a cut-off
    distance? Choose by place in the order."""
    return np.where(_ranks(labels, distances) < most, answers[labels], -1)


@spread_classes.mistake
def outsiders_fill_up(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    """A cluster with fewer than `most` points hands its class to points of other clusters. Can your
    list of its nearest points run on past its last member?"""
    result = np.full_like(labels, -1)
    for j, answer in enumerate(answers):
        result[np.where(labels == j, distances, np.inf).argsort()[:most]] = answer
    return result
