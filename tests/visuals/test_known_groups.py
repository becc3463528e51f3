"""Plots of true groups, and of clusters scored against them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from kmeans_lessons.visuals.known_groups import plot_named_groups, plot_score_table, plot_scored

POINTS = np.array([[0.0, 0], [1, 0], [10, 0], [11, 0], [5, 9], [6, 9]])
NAMES = np.array(["tern", "tern", "gull", "gull", "skua", "skua"])


def colour_of_each_point(ax):
    dots = [layer for layer in ax.collections if layer.get_zorder() == 2]
    found = {tuple(p): tuple(d.get_facecolor()[0, :3]) for d in dots for p in d.get_offsets()}
    return [found[tuple(point)] for point in POINTS]


def test_legend_gives_each_name_the_colour_of_its_points():
    ax = plot_named_groups(POINTS, NAMES, ax=Figure().subplots())
    legend = ax.get_legend()
    entries = zip(legend.get_texts(), legend.legend_handles, strict=True)
    key = {text.get_text(): tuple(dot.get_facecolor()[0, :3]) for text, dot in entries}
    assert [key[name] for name in NAMES] == colour_of_each_point(ax)


@settings(derandomize=True, deadline=None, max_examples=6)
@given(st.permutations(range(3)))
def test_clusters_and_cells_take_the_colours_of_their_groups(order):
    labels = np.repeat(order, 2)
    centroids = np.array([POINTS[labels == j].mean(axis=0) for j in range(3)])
    left, right = Figure().subplots(1, 2)
    plot_named_groups(POINTS, NAMES, ax=left)
    plot_scored(POINTS, labels, NAMES, "K-means", centroids=centroids, ax=right)
    assert right.get_title() == "K-means: ARI 1.00"
    for point, colour in zip(POINTS, colour_of_each_point(left), strict=True):
        (cell,) = (cell for cell in right.patches if cell.get_path().contains_point(point))
        assert cell.get_facecolor()[:3] == colour
    assert colour_of_each_point(right) == colour_of_each_point(left)


@pytest.mark.parametrize("labels", [[-1] * 6, [0, -1, 0, 0, -1, 0], [3, 2, 1, 0, 4, -1]])
def test_noise_alone_is_grey_and_clusters_stay_apart(labels):
    colours = colour_of_each_point(plot_scored(POINTS, labels, NAMES, "", ax=Figure().subplots()))
    assert [len(set(colour)) == 1 for colour in colours] == [label < 0 for label in labels]
    assert len(set(colours)) == len(set(labels))


def test_each_score_stands_in_its_row_and_column_with_no_negative_zero():
    scores = {"rings": [-0.001, 1], "blobs": [0.678, 0.2]}
    ax = plot_score_table(scores, ["first", "second"], ax=Figure().subplots())
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    assert cells == {(0, 0): "0.00", (1, 0): "1.00", (0, 1): "0.68", (1, 1): "0.20"}
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["rings", "blobs"]
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["first", "second"]
