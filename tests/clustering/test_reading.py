"""What a learner finds on opening the files, or on typing two question marks."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from IPython.core.oinspect import getsource

import kmeans_lessons
from kmeans_lessons import clustering, kmeans_plusplus, lloyd
from kmeans_lessons.checks import geometry
from kmeans_lessons.clustering import definitions

FOLDER = Path(clustering.__file__).parent
FILES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.py"))}
MACHINERY = re.compile(
    r"(?<![a-z])(tiles?|tiled|lanes?|margins?|thread(s|ed|ing)?|numba|llvmlite)(?![a-z])|kernels\.\w",
    re.IGNORECASE,
)
X = np.random.default_rng(0).normal(size=(100, 3))


def test_only_the_kernels_know_of_the_machinery():
    assert {
        name: found[0] for name, text in FILES.items() if (found := MACHINERY.search(text))
    } == {}


@pytest.mark.parametrize(
    "line", ["n // LANES", "n_tiles = 3", "from .kernels.running import kernel", "# Its margin."]
)
def test_machinery_is_noticed(line):
    assert MACHINERY.search(line)


def test_no_private_name_of_numba_is_used():
    for path in Path(kmeans_lessons.__file__).parent.rglob("*.py"):
        private = r"(from|import) numba\.(?!extending\b)|_nrt\b"
        assert not re.search(private, path.read_text(encoding="utf-8")), path


def test_the_map_names_every_file_and_no_file_hides_a_function():
    assert set(FILES) <= set(re.findall(r"\w+", clustering.__doc__))
    assert not set(FILES) & set(clustering.__all__)


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("lloyd", ".argmin(axis=1)"),
        ("lloyd", ".mean(axis=0)"),
        ("lloyd_steps", "clusters.means()"),
        ("kmeans_plusplus", "D2[i] / D2.sum()"),
        ("kmeans", "run.inertia * (1 - LEAST_GAIN / k)"),
        ("KMeans", "swap_search("),
        ("minibatch_kmeans", "rate * (batch_means - c)"),
        ("MiniBatchKMeans", "m / (v + m)"),
        ("silhouette_samples", "s = (b - a) / "),
        ("silhouette_score", "s = (b - a) / "),
        ("silhouette_scores", "s = (b - a) / "),
        ("elbow", "depth = line - J"),
        ("calinski_harabasz", "c[labels]) ** 2"),
        ("compare_ks", "def weigh("),
        ("choose_k", "valleys.groups("),
    ],
)
def test_two_question_marks_show_the_mathematics_or_say_what_to_type_next(name, formula):
    shown = getsource(getattr(clustering, name, None) or getattr(kmeans_lessons, name))
    for statement, target in re.findall(r"(from \S+ import (\w+))\n +\2\?\?", shown):
        exec(statement, scope := {})
        shown += getsource(scope[target])
    assert formula in shown


def numpy_comments(function):
    return re.findall(r"^ +#   (.*)", inspect.getsource(function), re.MULTILINE)


def test_the_numpy_in_the_comments_of_lloyd_gives_what_lloyd_gives():
    assign, update, score = numpy_comments(lloyd)
    scope = {"X": X, "centroids": X[:4].copy()}
    exec(f"{assign}\nfor j in range(4): {update}\n{assign}\n{score}", scope)
    result = lloyd(X, X[:4], max_iter=1)
    for name in "labels", "centroids", "inertia":
        np.testing.assert_allclose(getattr(result, name), scope[name])


def test_the_numpy_in_the_comments_of_plusplus_draws_the_same_rows():
    lowered, draw = numpy_comments(kmeans_plusplus)
    rng = np.random.default_rng(1)
    scope, rows = {"np": np, "X": X, "D2": np.inf, "candidates": [int(rng.random() * len(X))]}, []
    for uniforms in rng.random((6, 3)):
        after = {c: eval(lowered, scope | {"c": c}) for c in scope["candidates"]}
        rows.append(min(after, key=lambda c: after[c].sum()))
        D2 = after[rows[-1]]
        exec(draw, scope := scope | {"D2": D2, "p": D2 / D2.sum(), "uniforms": uniforms})
    np.testing.assert_array_equal(kmeans_plusplus(X, 6, random_state=1), X[rows])


def test_the_definitions_on_a_worked_example():
    points, centroids = [[0, 0], [1, 0], [4, 3]], np.array([[0, 0], [2, 0], [9, 9]], np.uint8)
    assert definitions.differences(points, centroids)[1].tolist() == [[1, 0], [-1, 0], [-8, -9]]
    assert definitions.squared_distances(points, centroids)[2].tolist() == [25, 13, 61]
    assert definitions.nearest(points, centroids).tolist() == [0, 0, 1]
    assert definitions.means(points, [0, 0, 1], centroids).tolist() == [[0.5, 0], [4, 3], [9, 9]]


def test_the_checks_share_the_definitions_and_need_no_compiler_for_them():
    shared = geometry.gaps, geometry.squared, geometry.nearest, geometry.means
    assert {function.__module__ for function in shared} == {definitions.__name__}
    code = "import sys, kmeans_lessons.checks.geometry; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
