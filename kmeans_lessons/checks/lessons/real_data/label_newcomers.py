"""A repair: new points must be scaled as the known ones were.

The judge takes any clusters at which k-means can end, so no start is unlucky. The known points are
few, so that a fit runs to that end and is not stopped just before it by a tolerance.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, shape_problem
from ...exercise import Case, Exercise, Trial
from ...geometry import Array, lloyd_path, means, nearest, squared
from ...groupings import is_settled, same_groups
from ...units import in_deviations, rescaled

PARTS = ("known_labels", "new_labels")


def _centroids(Z: Array, k: int) -> Array:
    """The centroids of k clear clusters, found from one point in each."""
    seeds = Z[:1]
    while len(seeds) < k:
        seeds = np.vstack([seeds, Z[squared(Z, seeds).min(1).argmax()]])
    return lloyd_path(Z, seeds)[-1]


def _labelled(known: Array, new: Array, k: int) -> tuple[Array, Array]:
    centroids = _centroids(in_deviations(known), k)
    return nearest(in_deviations(known), centroids), nearest(in_deviations(new, known), centroids)


def _lattice(d: int, steps: int) -> Array:
    return np.indices([steps] * d).reshape(d, -1).T * 11 / (steps - 1) - 1


def _arrivals(rng: Generator) -> Iterator[Case]:
    """The geometry is fixed, and the seed chooses the order of the points and their units.

    Most cases have new points all over the place, so that different mistakes give different labels.
    """
    three = np.c_[[0, 0.2, 0.1, 9, 8.7, 8.9, 3], [0, 0.1, 0.3, 2, 2.1, 1.8, 9]]
    four = np.c_[[0, 0.2, 9, 8.7, 7, 7.1, 2], [0, 0.2, 2, 2.1, 9, 8.8, 1], [1, 1, 0, 0, 3, 3.2, 9]]
    # The first feature, which gets the largest units, would group these three in another way.
    misleading = np.repeat([[0, 0, 0, 0, 0], [9, 0, 0, 0, 0], [1, 9, 9, 9, 9]], [1, 1, 6], axis=0)
    for known, new, k in (
        (three, np.array([[1, 1]]), 3),
        (three, np.vstack([_lattice(2, 9), [3, 900]]), 3),
        (three, _lattice(2, 14), 3),
        (four, _lattice(3, 6), 4),
        (np.c_[[0, 0.2, 3.5, 8.5, 9, 9.1, 9.3]], _lattice(1, 100) * 0.7, 2),
        (misleading, _lattice(5, 3), 2),
    ):
        units = rng.uniform(1000, 2000) / 40.0 ** np.arange(known.shape[1])
        yield *((rng.permutation(points) + 20) * units for points in (known, new)), k


def _parts(trial: Trial) -> list[Array]:
    return [np.asarray(as_numbers(part, 1)) for part in trial.got]


def _strays(known: Array, known_labels: Array, points: Array, labels: Array) -> Array:
    """The rows of the points whose label is not that of a nearest cluster of the known ones."""
    names, numbers = np.unique(known_labels, return_inverse=True)
    table = squared(points, means(known, numbers, known[: len(names)]))
    is_nearest = table <= table.min(1, keepdims=True) * (1 + 1e-9) + 1e-9
    return np.flatnonzero(~(is_nearest & np.equal.outer(labels, names)).any(1))


def _judge(trial: Trial) -> str | None:
    if not isinstance(trial.got, tuple | list) or len(trial.got) != 2:
        return "The result should be two things: (known_labels, new_labels)."
    for part, name in zip(trial.got, ("known", "new"), strict=True):
        if problem := shape_problem(part, (len(trial[name]),), f"The part '{name}_labels'"):
            return problem
    known_labels, new_labels = _parts(trial)
    known, new = (in_deviations(trial[name], trial["known"]) for name in ("known", "new"))
    if (found := len(np.unique(known_labels))) != trial["k"]:
        return f"The known points should be in {trial['k']} clusters, and are in {found}."
    for name, points, labels in (("known", known, known_labels), ("new", new, new_labels)):
        if (strays := _strays(known, known_labels, points, labels)).size:
            return (
                f"Row {strays[0]} of `{name}` does not have the label of its nearest cluster, "
                "measured in the standard deviations of the known points."
            )
    return None


label_newcomers = Exercise(
    name="label_newcomers",
    reference=_labelled,
    judge=_judge,
    returns=PARTS,
    examples=[
        (np.c_[[1.0, 3, 11, 13]], np.c_[[1.0, 2, 6, 9]], 2),
        (np.array([[1.0, 10], [3, 50]]), np.array([[3.0, 20], [0, 10], [90, 25]]), 2),
        (np.array([[1.0, 10], [1, 10], [3, 50], [3, 50]]), np.array([[1.0, 15]]), 2),
    ],
    cases=_arrivals,
    uses=["standardise"],
    hints=(
        "Whose mean does the draft subtract from the new points? Whose should it be?",
        "Everything that is learnt, the scaling as well as the centroids, should be learnt from "
        "`known` alone. The new points only pass through.",
        "Keep the scaler that was fitted on `known`, and call its `transform` on the new points. "
        "A pipeline that is fitted on `known` does that for you in `predict`.",
    ),
)


@label_newcomers.trait
def has_one_newcomer(known: Array, new: Array, k: int) -> bool:
    """`new` is a single row."""
    return len(new) == 1


def _can_tell(trial: Trial) -> bool:
    """Whether there are labels to go by. One label alone fits almost any mistake."""
    return trial.error is None and not trial.is_right and len(trial["new"]) > 1


def _known_are_right(trial: Trial) -> bool:
    return same_groups(_parts(trial)[0], trial.expected[0])


def _follows(trial: Trial, known: Array, new: Array) -> bool | None:
    """Whether each new label is that of the nearest cluster, with the points in these units."""
    if not _can_tell(trial):
        return None
    known_labels, new_labels = _parts(trial)
    has_form = len(set(known_labels)) == trial["k"] and new_labels.shape == (len(new),)
    return has_form and not _strays(known, known_labels, new, new_labels).size


@label_newcomers.symptom
def scaled_by_themselves(trial: Trial) -> bool | None:
    """The new labels are what comes of standardising the new points by their own means or spreads,
    so a label depends on which other points arrive. Is any scaling learnt from the new points?"""
    if not _can_tell(trial):
        return None
    known, new = trial["known"], trial["new"]
    sources = ((new, new), (new, known), (known, new))
    views = (rescaled(new, shift.mean(0), unit.std(0)) for shift, unit in sources)
    return any(_follows(trial, in_deviations(known), Z) for Z in views)


@label_newcomers.symptom
def new_not_scaled(trial: Trial) -> bool | None:
    """The new labels are what comes of comparing new points in their original units with centroids
    in standard deviations. Are the new points scaled as the known ones were?"""
    return _follows(trial, in_deviations(trial["known"]), trial["new"])


@label_newcomers.symptom
def never_scaled(trial: Trial) -> bool | None:
    """Each new point gets the cluster that is nearest in the original units, where the feature with
    the largest numbers decides. Are the distances measured between standardised values?"""
    return _follows(trial, trial["known"], trial["new"])


@label_newcomers.symptom
def by_range(trial: Trial) -> bool | None:
    """The new labels are what comes of dividing each feature by its range. This exercise asks for
    standard deviations."""
    unit = np.ptp(trial["known"], 0)
    return _follows(trial, rescaled(trial["known"], 0, unit), rescaled(trial["new"], 0, unit))


@label_newcomers.symptom
def numbered_apart(trial: Trial) -> bool | None:
    """The right points are together within each set of labels, but the two sets number the clusters
    differently. Do both come from one fitted model, with no renumbering of just one?"""
    if not _can_tell(trial):
        return None
    return _known_are_right(trial) and same_groups(_parts(trial)[1], trial.expected[1])


@label_newcomers.symptom
def pooled(trial: Trial) -> bool | None:
    """Your labels are what comes of letting the new points take part in the scaling or in the
    clustering. Are both learnt from the known points alone?"""
    if not _can_tell(trial):
        return None
    known, labels = trial["known"], np.concatenate(_parts(trial))
    both = np.vstack([known, trial["new"]])
    views = (in_deviations(both), in_deviations(both, known))
    is_one_fit = len(set(labels)) == trial["k"] and any(is_settled(Z, labels) for Z in views)
    return is_one_fit or _follows(trial, *np.split(views[0], [len(known)]))


@label_newcomers.symptom
def clustered_again(trial: Trial) -> bool | None:
    """The new labels split the new points into k clusters of their own, and should be those of the
    known clusters. Is k-means fitted a second time, as `fit_predict` would do?"""
    if not _can_tell(trial):
        return None
    labels, new = _parts(trial)[1], trial["new"]
    views = (new, in_deviations(new), in_deviations(new, trial["known"]))
    uses_all = _known_are_right(trial) and len(set(labels)) == trial["k"]
    return uses_all and any(is_settled(Z, labels) for Z in views)
