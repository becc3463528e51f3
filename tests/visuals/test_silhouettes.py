"""The pictures for choosing k draw the numbers that they claim to."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from sklearn.metrics import silhouette_samples

from kmeans_lessons import data
from kmeans_lessons.visuals.silhouettes import (
    explore_k,
    plot_along_line,
    plot_elbow,
    plot_silhouettes,
)

NINE = data.nine_points()


def test_the_elbow_is_marked_from_the_curve_up_to_the_line():
    ax = plot_elbow([2, 3, 4, 5, 6], [100, 60, 30, 25, 20], ax=Figure().subplots())
    _, line, drop = ax.lines
    assert line.get_xydata().tolist() == [[2, 100], [6, 20]]
    assert drop.get_xydata().tolist() == [[4, 30], [4, 60]]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("number of clusters, k", "inertia")
    assert ax.get_title() == "k from 2 to 6: elbow at 4"


def test_a_straight_curve_has_no_mark():
    ax = plot_elbow([1, 2, 3], [30, 20, 10], ax=Figure().subplots())
    assert len(ax.lines) == 2
    assert ax.get_title().endswith("no elbow")


@settings(max_examples=10, derandomize=True, deadline=None, database=None)
@given(st.permutations([0, 0, 0, 0, 3, 3, 3, 3, 7]))
def test_each_cluster_is_a_block_of_its_sorted_silhouettes(labels):
    ax = plot_silhouettes(NINE, labels, ax=Figure().subplots())
    values = silhouette_samples(NINE, labels)
    for name, block in zip([0, 3, 7], ax.collections, strict=True):
        (outline,) = block.get_paths()
        bottom = outline.vertices[:, 1].min()
        for row, value in enumerate(np.sort(values[np.equal(labels, name)])):
            assert not outline.contains_point(
                (value + np.copysign(1e-6, value), bottom + row + 0.5)
            )
            assert value == 0 or outline.contains_point((value * 0.999, bottom + row + 0.5))
    assert ax.lines[0].get_xdata()[0] == pytest.approx(values.mean())
    assert ax.get_xlim()[0] < values.min()
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["0", "3", "7"]


def test_the_slider_changes_k_in_both_panels():
    explorer = explore_k(NINE, range(2, 5))
    before = explorer.picture.value
    explorer.controls["k"].value = 3
    assert explorer.picture.value != before
    left, right = explorer.figure(k=3).axes
    assert left.get_title() == "k = 3: inertia 15.3"
    assert len(right.collections) == 3


def test_points_are_counted_along_the_line_on_their_own_centroids_side():
    X = [[0, 0], [-4, 3], [1, 1], [6, 8], [10, 5]]
    ax = plot_along_line(X, [[6, 8], [0, 0]], ax=Figure().subplots())
    assert [sum(bars.datavalues) for bars in ax.containers] == [3, 2]
    assert ax.collections[-1].get_offsets().tolist() == [[0, 0], [10, 0]]
