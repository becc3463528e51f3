"""A repair: new points must be scaled as the known ones were."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, shape_problem
from ...exercise import Case, Exercise, Function, Mistake, Trial
from ...geometry import Array, has_ties, means, nearest, squared
from ...groupings import is_settled, same_groups
from ...units import in_deviations


def _far_apart_clusters(Z: Array, k: int) -> Array:
    """The centroids of k tight clusters, found from one point in each."""
    seeds = Z[:1]
    while len(seeds) < k:
        seeds = np.vstack([seeds, Z[squared(Z, seeds).min(1).argmax()]])
    return means(Z, nearest(Z, seeds), seeds)


def _labelled(known: Array, new: Array, k: int) -> tuple[Array, Array]:
    centroids = _far_apart_clusters(in_deviations(known), k)
    return nearest(in_deviations(known), centroids), nearest(in_deviations(new, known), centroids)


def _arrival(rng: Generator, k: int, new: Array) -> Case:
    """Known clusters at corners of a cube, so tight that any start finds them, in unequal units."""
    d = new.shape[1]
    corners = np.tri(k, d, -1).repeat([12, *[3] * (k - 1)], axis=0)
    known = rng.permutation(corners + rng.normal(0, 0.01, corners.shape))
    known, new = (((points + 2) * 2000 / 300.0 ** np.arange(d)).round(5) for points in (known, new))
    centroids = _far_apart_clusters(in_deviations(known), k)
    return known, new[[not has_ties([z], centroids) for z in in_deviations(new, known)]], k


def _arrivals(rng: Generator) -> Iterator[Case]:
    """Newcomers that are all of one cluster, alone, beside a wild one, or all over the place."""
    yield _arrival(rng, 2, rng.normal(1, 0.05, (6, 1)))
    yield _arrival(rng, 3, rng.normal(1, 0.05, (5, 2)))
    yield _arrival(rng, 3, rng.normal(1, 0.05, (1, 2)))
    yield _arrival(rng, 3, np.array([[0, 0], [1, 0], [1, 1], [1, 900]]))
    yield _arrival(rng, 3, rng.uniform(-0.3, 1.3, (150, 2)))
    yield _arrival(rng, 4, rng.uniform(-0.3, 1.3, (150, 3)))


def _parts(trial: Trial) -> list[Array]:
    return [np.asarray(as_numbers(part, 1)) for part in trial.got]


def _known_are_right(trial: Trial) -> bool:
    return same_groups(_parts(trial)[0], trial.expected[0])


def _judge(trial: Trial) -> str | None:
    if not isinstance(trial.got, tuple | list) or len(trial.got) != 2:
        return "The result should be two things: (known_labels, new_labels)."
    for part, name in zip(trial.got, ("known", "new"), strict=True):
        if problem := shape_problem(part, (len(trial[name]),), f"The part '{name}_labels'"):
            return problem
    if not _known_are_right(trial):
        return "The known points are not in the clusters that their standardised features form."
    if not same_groups(np.concatenate(_parts(trial)), np.concatenate(trial.expected)):
        return "Some new point does not have the label of the known cluster that it is nearest to."
    return None


def _new_measured_as(prepare: Function, trial: Trial) -> bool:
    """Whether the new labels are those of ``prepare(new, known)`` under the right centroids."""
    known_labels, new_labels = _parts(trial)
    Z = in_deviations(trial["known"])
    centroids = means(Z, known_labels, Z[: trial["k"]])
    given = nearest(prepare(trial["new"], trial["known"]), centroids)
    return _known_are_right(trial) and np.array_equal(new_labels, given)


def _clustered_again(trial: Trial) -> bool:
    if trial.error:
        return isinstance(trial.error, ValueError) and len(trial["new"]) < trial["k"]
    labels, new = _parts(trial)[1], trial["new"]
    views = (in_deviations(new), in_deviations(new, trial["known"]))
    uses_all = len(set(labels)) == trial["k"]
    return _known_are_right(trial) and uses_all and any(is_settled(Z, labels) for Z in views)


def _pooled(trial: Trial) -> bool:
    both, labels = np.vstack([trial["known"], trial["new"]]), np.concatenate(_parts(trial))
    return is_settled(in_deviations(both), labels, share=0.97)


label_newcomers = Exercise(
    name="label_newcomers",
    reference=_labelled,
    judge=_judge,
    returns=("known_labels", "new_labels"),
    examples=[
        (
            np.array([[10.0, 3000], [10.1, 3040], [20, 3010], [20.1, 3050], [20, 6000]]),
            np.array([[19.0, 3000], [20, 3200], [21, 3100], [20.5, 2900]]),
            3,
        )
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
    mistakes=[
        Mistake(
            "scaled-by-themselves",
            "The new points are standardised by their own means and spreads, so a point's label "
            "depends on which others arrive with it. Use the scaling of the known points.",
            when=partial(_new_measured_as, lambda new, known: in_deviations(new)),
        ),
        Mistake(
            "new-not-scaled",
            "The centroids are in standard deviations, but the new points reach them in their "
            "original units. Scale them as the known points were scaled.",
            when=partial(_new_measured_as, lambda new, known: new),
        ),
        Mistake(
            "clustered-again",
            "You fit k-means again on the new points, which makes new clusters with new numbers. "
            "They should join the clusters of the known points.",
            when=_clustered_again,
        ),
        Mistake(
            "never-scaled",
            "You cluster the known points in their original units, so the feature with the "
            "largest numbers decides. Standardise them first.",
            when=lambda t: is_settled(
                np.vstack([t["known"], t["new"]]), np.concatenate(_parts(t)), fitted=len(t["known"])
            ),
        ),
        Mistake(
            "pooled",
            "The new points take part in the fit, so they change the scaling or the clusters. "
            "Learn both from the known points alone.",
            when=_pooled,
        ),
    ],
)
