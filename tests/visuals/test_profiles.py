"""The plots of a prepared table show its own values, whatever its columns are called."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from kmeans_lessons import data
from kmeans_lessons.visuals.profiles import (
    explore_preparations,
    plot_features,
    plot_profiles,
    plot_two_features,
)
from kmeans_lessons.visuals.style import as_png

TABLE = pd.DataFrame(
    {"height": [np.nan, *np.linspace(1, 2, 20)], "$ or US$_": [5, *np.geomspace(1, 1e5, 20)]}
)
PREPARED = data.prepare(TABLE)
LABELS = PREPARED.row_labels([0] * 5 + [1] * 15)


def test_histograms_hold_every_row_on_the_scale_that_kmeans_sees():
    axes = plot_features(PREPARED, axes=Figure().subplots(1, 2))
    assert [sum(bar.get_height() for bar in ax.patches) for ax in axes] == [20, 20]
    assert [ax.get_xscale() for ax in axes] == ["linear", "log"]
    assert as_png(axes[0].figure).startswith("iVBORw0KGgo")


def test_profiles_mark_the_medians_in_the_original_units():
    axes = plot_profiles(PREPARED, LABELS, axes=Figure().subplots(1, 2))
    for ax, name in zip(axes, TABLE, strict=True):
        assert ax.lines[0].get_ydata() == pytest.approx(TABLE.groupby(LABELS)[name].median())


@pytest.mark.parametrize(("columns", "shown"), [(1, 1), (5, 5), (30, 12)])
def test_a_panel_for_each_feature_up_to_twelve(columns, shown):
    prepared = data.prepare(pd.DataFrame(np.random.default_rng(0).normal(size=(12, columns))))
    figure = plot_profiles(prepared, prepared.row_labels([0, 1] * 6))[0].figure
    plt.close(figure)
    assert len({ax.get_title() for ax in figure.axes}) == shown


def profile_panels(table):
    prepared = data.prepare(table)
    axes = plot_profiles(prepared, prepared.row_labels([0] * 20 + [1] * 20))
    plt.close(axes[0].figure)
    return axes


def noise(names):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(40, len(names))), columns=names)


def test_of_many_features_those_that_differ_most_are_drawn():
    table = noise(range(30))
    table.loc[20:, 29] += 5
    assert profile_panels(table)[-1].get_title() == "29"


def test_sparse_counts_are_drawn_as_means():
    (ax,) = profile_panels(pd.DataFrame({"visits": [0] * 34 + [1, 1, 1, 2, 2, 3]}))
    assert [bar.get_height() for bar in ax.patches] == [0, 0.5]
    assert ax.get_ylabel() == "mean"


@pytest.mark.parametrize("ending", ["", " on your most recent visit to one of our shops in town?"])
def test_long_titles_that_start_alike_show_how_they_differ(ending):
    topics = ["staff", "stock", "prices", "parking", "queues"]
    opening = "On a scale of one to five, how satisfied are you, all in all, with the "
    axes = profile_panels(noise([opening + topic + ending for topic in topics]))
    assert all(topic in ax.get_title() for topic, ax in zip(topics, axes, strict=True))


@pytest.mark.filterwarnings("error")
def test_japanese_titles_are_drawn_or_numbered_with_a_key(capsys):
    axes = profile_panels(noise(["身長", "体重"]))
    as_png(axes[0].figure)
    title = axes[1].get_title()
    assert title == "体重" or f"{title} is 体重" in capsys.readouterr().out


def test_the_scatter_has_each_clusters_rows():
    ax = plot_two_features(PREPARED, LABELS, *TABLE, ax=Figure().subplots())
    assert np.allclose(ax.collections[0].get_offsets(), TABLE[1:6])
    assert [text.get_text() for text in ax.get_legend().texts] == ["0", "1"]


def test_the_widget_redraws_for_another_preparation():
    explorer = explore_preparations({"log": PREPARED, "raw": data.prepare(TABLE, log=[])}, *TABLE)
    before = explorer.picture.value
    explorer.controls["option"].value = "raw"
    assert explorer.picture.value != before
    assert len(explorer.figure(option="raw", k=3).axes[0].collections) == 3
