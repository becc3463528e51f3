"""What a reply says where no mistake is known, and the input that it shows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lessons.checks import Exercise, engine, find_exercise
from kmeans_lessons.checks.shapes import lengths, numbers_in
from kmeans_lessons.checks.shrinking import effort, neighbours, simpler
from tests.checks.learner import failure, notebook

MEANS = """
def means(X, labels, centroids):
    return np.array([X[labels == j].mean(0) if j in labels else c for j, c in enumerate(centroids)])
"""


def reply(name, source):
    return " ".join(str(failure(name, notebook(source)["f"])).split())


def shown_input(error):
    listing = str(error).partition("With this input:\n")[2].partition("\n\n")[0]
    inputs = {}
    exec("if True:\n" + listing, {}, inputs)
    return {name: np.array(value) for name, value in inputs.items()}


@pytest.mark.parametrize(
    ("condition", "lead"),
    [
        ("len(set(labels)) < len(C)", "a cluster is empty"),
        ("X.dtype == int", "`X` is an array of integers"),
        ("X.shape[1] == 1", "there is just one feature"),
        ("X.shape[1] != len(C)", "the numbers of clusters and of features differ"),
        ("len(np.unique(X, axis=0)) < len(X)", "`X` has duplicate rows"),
    ],
)
def test_the_trait_of_the_failing_inputs_is_named(condition, lead):
    source = f"{MEANS}def f(X, labels, C):\n assert not ({condition})\n return means(X, labels, C)"
    assert f"and only when {lead}." in reply("update_centroids", source)


def test_a_trait_that_is_a_coincidence_is_not_named():
    source = f"{MEANS}def f(X, labels, C):\n assert len(X) != 10\n return means(X, labels, C)"
    assert "only when" not in reply("update_centroids", source)


def test_a_cluster_that_empties_inside_the_loop_is_named():
    source = """
def f(X, C, max_iter):
    labels = assign_clusters(X, C)
    for _ in range(max_iter):
        C = np.array([X[labels == j].mean(0) for j in range(len(C))])
        old, labels = labels, assign_clusters(X, C)
        if np.array_equal(old, labels): break
    return C, labels
"""
    assert "a cluster is empty in some round" in reply("run_lloyd", source).lower()


@pytest.mark.parametrize(
    ("result", "lead"),
    [
        ("-right", "has the opposite sign"),
        ("right * 3", "is 3 times the right one"),
        ("right + 250", "is too large by 250"),
        ("right[::-1]", "has the right numbers in another order"),
        ("right * np.nan", "holds NaN"),
    ],
)
def test_how_every_result_differs_is_named(result, lead):
    source = f"{MEANS}def f(X, labels, C):\n right = means(X, labels, C)\n return {result}"
    assert f"Every wrong result {lead}" in reply("update_centroids", source)


def test_a_notebook_variable_in_place_of_a_parameter_is_named():
    source = "X = np.eye(2)\ndef helper(): return X.mean(0)\ndef f(points): return helper()"
    text = reply("centroid_of", source)
    assert "uses the notebook's `X`. It never reads its parameter `points`." in text


def test_a_constant_of_the_notebook_does_not_hide_a_known_mistake():
    error = failure("centroid_of", notebook("AXIS = 0\nf = lambda points: points.sum(AXIS)")["f"])
    assert error.mistake == "sum-for-mean"
    assert "It uses the notebook's `AXIS`." in str(error)


def test_a_mistake_that_explains_few_of_the_failures_is_not_named():
    source = f"{MEANS}def f(X, labels, C):\n"
    source += " return means(X, labels, C * 0) + (len(set(labels)) == len(C))"
    assert failure("update_centroids", notebook(source)["f"]).mistake is None


def test_a_notebook_variable_does_not_hide_what_else_was_seen():
    source = "from sklearn.cluster import KMeans\nOPTIONS = {'n_init': 1}\n"
    text = reply("find_clusters", source + "f = lambda X, k: KMeans(k, **OPTIONS).fit(X)")
    assert "`OPTIONS`" in text and "Your result is a model" in text


def test_an_error_that_only_a_stand_in_causes_is_not_reported():
    source = "def squared_distances(points, C): return ((points[:, None] - C) ** 2).sum(2)\n"
    source += "def f(X, C): return squared_distances(points=X, C=C).argmax(1)"
    text = reply("assign_clusters", source)
    assert "farthest" in text and "your own `squared_distances`" in text


def test_a_librarys_not_implemented_error_is_no_blank_answer():
    source = "from scipy.sparse import csr_array\nf = lambda points: csr_array(points) + 1"
    assert "raised NotImplementedError" in reply("centroid_of", source)


@pytest.mark.parametrize("result", ["out", "np.array(out)"])
def test_an_answer_that_remembers_is_not_shown_an_input_as_if_it_failed_alone(result):
    source = f"def f(points, out=[]):\n out.extend(points.mean(0))\n return {result}"
    assert failure("centroid_of", notebook(source)["f"]).mistake == "not-repeatable"


def test_a_second_mistake_is_not_passed_over():
    source = "def f(points): return points.sum(0) + (len(points) == 30)"
    assert "That does not explain 1 of the 10 failures." in reply("centroid_of", source)


def test_the_input_shown_is_small_and_whole_and_really_fails():
    def manhattan(X, centroids):
        return np.abs(X[:, None] - centroids).sum(2).argmin(1)

    error = failure("assign_clusters", manhattan)
    inputs = shown_input(error)
    numbers = np.abs(numbers_in(list(inputs.values())))
    assert (error.mistake, len(numbers) <= 12, numbers.max() < 100) == ("manhattan", True, True)
    assert not (numbers % 1).any()
    right = find_exercise("assign_clusters").reference(**inputs)
    assert not np.array_equal(manhattan(**inputs), right)
    assert str(failure("assign_clusters", manhattan)) == str(error)


def test_an_answer_that_hangs_on_a_shrunk_input_keeps_its_first_verdict():
    source = "def f(X, C):\n while X.shape[1] > 9 and len(C) < 12: pass\n"
    source += " while X.shape[1] == 7 and len(X) < 30: pass\n"
    source += " return ((X[:, None] - C) ** 2).sum(2) + (X.shape[1] == 7)"
    error = failure("squared_distances", notebook(source)["f"])
    assert error.mistake is None
    assert "shape (30, 7)" in str(error)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 12), st.integers(1, 5), st.integers(1, 4), st.sampled_from([int, float]))
def test_varied_inputs_still_fit_together(n, k, d, kind):
    rng, shapes = np.random.default_rng(n), find_exercise("update_centroids").axes
    X, centroids = rng.normal(0, 300, (n, d)).astype(kind), rng.normal(size=(k, d))
    inputs = {"X": X, "labels": rng.integers(k, size=n), "centroids": centroids}
    smaller = list(simpler(shapes, inputs))
    assert all(effort(each)[1:] < effort(inputs)[1:] for each in smaller)
    assert all(each["X"].dtype == X.dtype for each in smaller)
    for each in [*smaller, *neighbours(shapes, inputs)]:
        size = lengths(shapes, each)
        assert each["X"].shape == (len(each["labels"]), each["centroids"].shape[1])
        assert set(each["labels"]) <= set(range(size["k"]))


@pytest.mark.parametrize(
    "inputs",
    [
        {"X": pd.DataFrame({"site": ["east", "west"], "width": [1.0, 2.0]})},
        {"X": np.array([[1, 2.5]], dtype=object)},
        {"labels": np.array(["a", "b"])},
        {"k": None},
        {"points": [[1.0], [2.0, 3.0]]},
    ],
)
def test_a_standard_name_may_hold_anything_where_inputs_are_not_varied(inputs, monkeypatch):
    cases = [(*inputs.values(), number) for number in range(6)]
    exercise = Exercise(
        name="echo", inputs=[*inputs, "n"], reference=lambda _, n: n, examples=cases, hints=[""]
    )
    monkeypatch.setattr(engine, "find_exercise", lambda _: exercise)
    assert "failed on 3 of the 6" in str(failure("echo", lambda _, n: min(n, 2)))
