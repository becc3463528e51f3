"""The pictures of mini-batch steps draw real running means."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist

from kmeans_lessons import data, lloyd
from kmeans_lessons.visuals.batches import (
    explore_batch_size,
    plot_by_batch_size,
    plot_progress,
    plot_step,
    walk_batches,
)

NINE = data.nine_points()
START = np.array([[4.0, 4.0], [12.0, 12.0]])


@settings(max_examples=10, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 12))
def test_each_centroid_ends_at_the_mean_of_all_that_it_won(batch_size):
    walk = walk_batches(NINE, START, batch_size)
    seen = NINE[walk.batches.ravel()]
    is_high = seen[:, 1] > 10
    np.testing.assert_allclose(walk.centroids[-1], [seen[~is_high].mean(0), seen[is_high].mean(0)])
    assert walk.inertias[-1] == pytest.approx((cdist(NINE, walk.centroids[-1]).min(1) ** 2).sum())


def test_a_step_shows_its_own_batch_and_the_paths_up_to_it():
    walk = walk_batches(NINE, START, 4)
    ax = plot_step(walk, 2, ax=Figure().subplots())
    _, marks, batch = ax.collections
    np.testing.assert_array_equal(batch.get_offsets(), NINE[walk.batches[1]])
    np.testing.assert_array_equal(marks.get_offsets(), walk.centroids[2])
    np.testing.assert_array_equal(ax.lines[0].get_xydata(), walk.centroids[:3, 0])


def test_progress_is_drawn_above_lloyds_level():
    walk = walk_batches(NINE, START, 4)
    ax = plot_progress(walk, ax=Figure().subplots())
    curve, level = ax.lines
    marked = ax.collections[0].get_offsets()[:, 0].tolist()
    assert marked
    assert marked == [s for s in range(1, 31) if walk.inertias[s] > walk.inertias[s - 1]]
    np.testing.assert_array_equal(curve.get_ydata(), walk.inertias)
    assert level.get_ydata()[0] == lloyd(NINE, START).inertia


def test_a_measurement_is_drawn_from_zero_with_lloyd_in_view():
    ax = plot_by_batch_size({16: 9, 1024: 4}, 50, ylabel="ms", title="", ax=Figure().subplots())
    assert ax.lines[0].get_xydata().tolist() == [[16, 9], [1024, 4]]
    assert ax.get_ylim()[0] <= 0 < 50 <= ax.get_ylim()[1]


def test_the_slider_changes_the_batch_size():
    explorer = explore_batch_size(NINE, START)
    before = explorer.picture.value
    explorer.controls["batch_size"].value = 50
    assert explorer.picture.value != before
    left, right = explorer.figure(batch_size=50).axes
    assert len(left.collections[-1].get_offsets()) == 50
    assert right.get_title() == "Batches of 50"
