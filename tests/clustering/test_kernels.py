"""Each primitive computes what its docstring says. The tests run that text, not a copy of it."""

import ast
import inspect
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_lessons.clustering import definitions, kernels
from kmeans_lessons.clustering.kernels import (
    Assignment,
    Partition,
    SeedDistances,
    coarse,
    pairs,
)
from kmeans_lessons.clustering.units import as_points
from tests.clustering.helpers import problems, quick, seeds


def stated(primitive, **names):
    """Run a primitive's NumPy statement, and return the value of its last line."""
    _, text = inspect.getdoc(primitive).split("In NumPy:\n")
    *steps, last = ast.parse(textwrap.dedent(text)).body
    scope = vars(definitions) | names
    exec(ast.unparse(steps), scope)
    return eval(ast.unparse(last.value), scope)


def assert_agree(found, expected):
    several = isinstance(expected, tuple | list)
    for one, other in zip(found, expected, strict=True) if several else [(found, expected)]:
        np.testing.assert_allclose(one, other, rtol=1e-9, atol=1e-12, strict=False)


@st.composite
def scenes(draw):
    """Draw the primitives' arguments, by name. No distances tie, and no cluster is empty."""
    rng = np.random.default_rng(draw(seeds))
    n, d, k = (
        draw(st.integers(9, 150)),
        draw(st.sampled_from([1, 2, 7, 33])),
        draw(st.integers(2, 9)),
    )
    X, _ = as_points(rng.normal(size=(n, d)))
    labels = (rng.permutation(n) % k).astype(np.int32)
    centroids, far, near = rng.normal(size=(k, d)), *rng.normal(size=(2, 2, k, d))
    clusters = {"k": k, "labels": labels, "centroids": centroids, "sizes": np.bincount(labels)}
    return {"X": X, "far": far, "near": near, **clusters}


FUNCTIONS = [
    kernels.cheapest_merges,
    kernels.cluster_sizes,
    kernels.distances,
    kernels.far_sides,
    kernels.largest_magnitude,
    kernels.nearest_centroids,
    kernels.removal_costs,
    kernels.summarise,
    kernels.total_inertia,
]


@pytest.mark.parametrize("primitive", FUNCTIONS)
@quick
@given(scenes())
def test_a_function_computes_its_statement(primitive, scene):
    arguments = {name: scene[name] for name in inspect.signature(primitive).parameters}
    assert_agree(primitive(**arguments), stated(primitive, **arguments))


def test_every_primitive_has_a_statement():
    members = {name: getattr(kernels, name) for name in kernels.__all__}
    for owner in Assignment, Partition, SeedDistances:
        public = {name: member for name, member in vars(owner).items() if name[0] != "_"}
        members |= {f"{owner.__name__}.{name}": member for name, member in public.items()}
    scheduling = {"blocks", "map_blocks", "map_runs", "round_cost", "sweep_cost", "warm_up"}
    # These are sequences of moves, with no formula. Their promises are tested one by one below.
    moves = {
        f"Partition{name}" for name in ("", ".labels", ".restart", ".restore", ".save", ".settle")
    }
    without = {name for name, member in members.items() if "In NumPy:" not in member.__doc__}
    assert without == scheduling | moves | {"Summary"}


@quick
@given(scenes(), st.sampled_from([1e-9, 0.01, 1]))
def test_an_assignment_computes_its_statements_as_centroids_move(scene, stride):
    X, centroids = scene["X"], scene["centroids"]
    clusters = Assignment(X, centroids)
    for step in scene["far"][0], scene["far"][1], scene["near"][0]:
        now = {"X": X, "centroids": centroids, "labels": clusters.labels.copy()}
        assert_agree(clusters.labels, stated(Assignment, **now))
        for method in Assignment.means, Assignment.sizes, Assignment.inertia:
            assert_agree(method(clusters), stated(method, **now))
        centroids = now["centroids"] = centroids + stride * step
        assert clusters.assign_to_nearest(centroids) == stated(Assignment.assign_to_nearest, **now)


@quick
@given(problems())
def test_labels_alone_are_those_of_an_assignment_even_in_ties(problem):
    X, k = as_points(problem[0])[0], problem[1]
    centroids = X[:k].copy()
    expected = Assignment(X, centroids).labels
    np.testing.assert_array_equal(kernels.nearest_centroids(X, centroids), expected)


def test_measures_add_up_over_several_blocks():
    X, _ = as_points(np.random.default_rng(0).normal(size=(70_000, 2)))
    names = {"X": X, "centroids": X[:5].copy()}
    assert len(kernels.blocks(X)) > 1
    assert_agree(kernels.removal_costs(**names), stated(kernels.removal_costs, **names))


@pytest.mark.parametrize("value", [np.nan, -np.nan, -np.inf, -7e300])
@pytest.mark.parametrize("n", [5, 3_100_000])
def test_the_largest_magnitude_misses_no_odd_value(value, n):
    X = np.full((n, 1), 2.0)
    X[-2] = value
    X.setflags(write=False)
    np.testing.assert_equal(kernels.largest_magnitude(X), abs(value))


def test_distance_sums_compute_their_statement_and_cover_the_rows(monkeypatch):
    monkeypatch.setattr(pairs, "MOST_SUMS", 1)
    rng = np.random.default_rng(0)
    X, _ = as_points(rng.normal(size=(600, 3)))
    labelings = [rng.permutation(600) % k for k in (2, 45)]
    covered = []
    for rows, sums in kernels.distance_sums(X, labelings):
        assert_agree(sums, stated(kernels.distance_sums, X=X, rows=rows, labelings=labelings))
        covered.append(range(600)[rows])
    assert len(covered) > 1
    assert [row for rows in covered for row in rows] == list(range(600))


@pytest.mark.parametrize("is_coarse", [False, True])
@quick
@given(scenes(), seeds)
def test_seed_distances_compute_their_statements(is_coarse, scene, seed):
    X, rng = scene["X"], np.random.default_rng(seed)
    D2, rows, candidates = SeedDistances(X, 4, is_coarse), [], np.array([3, 0])
    for uniforms in rng.random((4, 3)):
        now = {"X": X, "D2": stated(SeedDistances, X=X, rows=rows)}
        expected = stated(SeedDistances.add_best, candidates=candidates, **now)
        rows.append(D2.add_best(candidates))
        # Two points that serve only each other tie, and rounding decides between them.
        sums = [
            stated(SeedDistances, X=X, rows=[*rows[:-1], c]).sum() for c in (rows[-1], expected)
        ]
        assert rows[-1] == expected or sums[0] == pytest.approx(sums[1], rel=1e-12)
        now["D2"] = stated(SeedDistances, X=X, rows=rows)
        assert_agree(D2.sum(), stated(SeedDistances.sum, **now))
        candidates = D2.draw(uniforms)
        assert_agree(candidates, stated(SeedDistances.draw, uniforms=uniforms, **now))


def seeding(X, k, seed, is_coarse):
    D2, candidates, steps = SeedDistances(X, k, is_coarse), np.array([0]), []
    for uniforms in np.random.default_rng(seed).random((k, 5)):
        steps.append((D2.add_best(candidates), D2.sum()))
        candidates = D2.draw(uniforms)
    return steps


@quick
@given(problems(), seeds)
def test_a_coarse_copy_changes_no_seed(problem, seed):
    X, k = as_points(problem[0])[0], problem[1]
    exact, rough = (np.array(seeding(X, k, seed, is_coarse)) for is_coarse in (False, True))
    np.testing.assert_allclose(rough, exact, rtol=1e-13)


def test_a_coarse_copy_decides_clear_cases_and_leaves_close_ones():
    X = np.random.default_rng(0).normal(size=(64, 16))
    X[:2] = 10 + 1e-7 * X[:2]
    X, _ = as_points(X)
    weights = definitions.squared_distances(X, X[[9]]).reshape(2, 32)
    copy = coarse.CoarseCopy(X)
    assert copy.compare(np.array([5, 0, 0]), weights, weights.sum())[0] == 1
    assert copy.compare(np.array([5, 0, 1]), weights, weights.sum())[0] is None


def inertia_of(X, labels, k):
    return ((X - definitions.means(X, labels, np.zeros((k, X.shape[1])))[labels]) ** 2).sum()


@quick
@given(scenes())
def test_a_settled_partition_gains_by_no_single_move(scene):
    X, k = scene["X"][:40], scene["k"]
    clusters = Partition(X, np.arange(len(X)) % k, k)
    clusters.settle()
    labels = clusters.labels
    assert_agree(clusters.means(), stated(Partition.means, **scene | {"X": X, "labels": labels}))
    assert clusters.inertia == pytest.approx(inertia_of(X, labels, k), abs=1e-12)
    for i in range(len(X)):
        for j in range(k):
            moved = np.where(np.arange(len(X)) == i, j, labels)
            assert inertia_of(X, moved, k) >= clusters.inertia - 1e-9


@quick
@given(scenes())
def test_a_restarted_cluster_has_one_point_until_it_is_restored(scene):
    X, labels, k = scene["X"], scene["labels"], scene["k"]
    clusters, point = Partition(X, labels, k), int(np.argmax(labels == 0))
    saved = clusters.save()
    clusters.restart(1, point)
    if scene["sizes"][0] > 1:
        assert np.flatnonzero(clusters.labels == 1).tolist() == [point]
    assert_agree(clusters.means(), stated(Partition.means, **scene | {"labels": clusters.labels}))
    clusters.restore(saved)
    np.testing.assert_array_equal(clusters.labels, labels)
    assert_agree(clusters.means(), stated(Partition.means, **scene))
