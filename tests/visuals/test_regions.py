"""What the plots of borders, flags and safe discs draw, and the widget for the threshold."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from sklearn.linear_model import LogisticRegression

from kmeans_lessons.checks import find_exercise
from kmeans_lessons.checks.geometry import nearest, points_and_centroids
from kmeans_lessons.visuals.regions import (
    explore_threshold,
    plot_border,
    plot_flags,
    plot_safe_discs,
    plot_scores,
    safe_share,
)

CENTROIDS = np.array([[0.0, 0.0], [4.0, 0.0], [4.0, 10.0]])
HEALTHY = np.array([[0.0, 0.5], [1.0, 0.0], [4.0, 1.5], [4.0, 7.0]])
FAULTS = np.array([[4.0, 9.0], [-6.0, 0.0], [20.0, 20.0]])


@pytest.fixture
def ax():
    return Figure().subplots()


def radii(ax):
    return [patch.radius for patch in ax.patches if isinstance(patch, Circle)]


def test_the_border_is_where_the_prediction_changes(ax):
    X, classes = np.array([[0, 0], [0, 3], [4, 0], [4, 3]]), [0, 0, 1, 1]
    plot_border(LogisticRegression().fit(X, classes), X, classes, ax=ax)
    assert ax.collections[-1].get_paths()[0].vertices[:, 0] == pytest.approx(2, abs=0.01)


def test_flags_count_faults_and_false_alarms_apart(ax):
    plot_flags(HEALTHY, FAULTS, CENTROIDS, 2.0, ax=ax)
    assert ax.get_title() == "Faults flagged: 2 of 3. False alarms: 1"
    assert ax.collections[-2].get_offsets().tolist() == [[4, 7]]
    assert radii(ax) == [2, 2, 2]


def test_the_histogram_holds_every_score_and_marks_the_threshold(ax):
    counts, edges, _ = plot_scores(HEALTHY, CENTROIDS, 2.0, ax=ax).patches[0].get_data()
    assert (counts.sum(), edges[0], edges[-1]) == (4, 0.5, 3)
    assert list(ax.lines[0].get_xdata()) == [2, 2]


def test_the_widget_sets_the_threshold_from_the_training_points():
    explorer = explore_threshold(HEALTHY, HEALTHY + 0.1, FAULTS, CENTROIDS)
    before = explorer.picture.value
    explorer.controls["share"].value = 0.5
    assert explorer.picture.value != before
    assert radii(explorer.figure(share=0.5).axes[1]) == [1.25] * 3


def test_safe_discs_reach_halfway_to_the_nearest_centroid(ax):
    plot_safe_discs(np.vstack([HEALTHY, FAULTS[1]]), CENTROIDS, ax=ax)
    assert radii(ax) == [2, 2, 5]
    assert ax.get_title().startswith("80%")


def test_one_centroid_has_no_safe_disc():
    with pytest.raises(ValueError, match="at least two"):
        safe_share(HEALTHY, CENTROIDS[:1])


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.integers(0, 2**32), st.integers(2, 6), st.integers(1, 4))
def test_only_the_nearest_centroid_is_ever_safe_and_the_share_counts_it(seed, k, d):
    X, centroids = points_and_centroids(np.random.default_rng(seed), 30, k, d)
    is_safe = find_exercise("surely_nearest").reference
    labels = nearest(X, centroids)
    assert not any(is_safe(X, (labels + step) % k, centroids).any() for step in range(1, k))
    assert safe_share(X, centroids) == is_safe(X, labels, centroids).mean()


def test_landmarks_are_marked_with_the_border():
    classes = [0, 1, 1]
    model = LogisticRegression().fit(CENTROIDS, classes)
    ax = plot_border(model, CENTROIDS, classes, [[1, 2]], ax=Figure().subplots())
    assert ax.collections[2].get_offsets().tolist() == [[1, 2]]
