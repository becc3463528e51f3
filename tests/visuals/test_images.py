"""What the plots of photos and digits draw, and the widget for the number of colours."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

from kmeans_lessons import data
from kmeans_lessons.visuals.images import (
    explore_colours,
    plot_channels,
    plot_digits,
    plot_palette,
    plot_photo,
)


@pytest.fixture
def ax():
    return Figure().subplots()


def test_a_photo_of_floats_is_rounded_and_kept_in_range(ax):
    plot_photo([[[0.6, 254.7, 300.0], [-4.0, 1.0, 99.4]]], ax=ax)
    assert ax.images[0].get_array().tolist() == [[[1, 255, 255], [0, 1, 99]]]


@pytest.mark.parametrize("draw", [plot_photo, plot_channels, explore_colours])
def test_a_table_of_pixels_is_not_taken_for_a_photo(draw):
    with pytest.raises(ValueError, match=r"height, width, 3\), not \(5, 3\)"):
        draw(np.zeros((5, 3)))


def test_each_channel_has_its_own_histogram(ax):
    plot_channels(np.full((2, 5, 3), [255, 0, 100], dtype=np.uint8), ax=ax)
    peaks = {steps.get_data().values.argmax(): steps.get_data() for steps in ax.patches}
    ticks = {tick.get_text(): tick.get_position()[1] for tick in ax.get_yticklabels()}
    for name, place in {"red": 63, "green": 0, "blue": 25}.items():
        assert peaks[place].baseline < ticks[name] < peaks[place].values.max()
        assert np.sum(peaks[place].values > peaks[place].baseline) == 1


def test_palette_bars_run_from_dark_to_light_with_their_shares(ax):
    plot_palette([[255, 255, 255], [0, 0, 0], [255, 0, 0]], [0, 1, 1, 1], ax=ax)
    assert [(bar.get_facecolor()[:3], bar.get_height()) for bar in ax.patches] == [
        ((0, 0, 0), 0.75),
        ((1, 0, 0), 0),
        ((1, 1, 1), 0.25),
    ]


def test_the_widget_paints_in_as_many_colours_as_its_slider_says():
    explorer = explore_colours(data.load_photo("cat"))
    before = explorer.picture.value
    explorer.controls["k"].value = 3
    assert explorer.picture.value != before
    painted = explorer.figure(k=3).axes[0].images[0].get_array()
    assert len(np.unique(painted[::4, ::4].reshape(-1, 3), axis=0)) == 3


def test_the_widget_offers_no_more_colours_than_the_photo_has():
    flag = np.array([[[0, 0, 200], [255, 255, 255], [200, 0, 0]]], dtype=np.uint8)
    assert explore_colours(flag).controls["k"].options == (1, 2, 3)


def test_digits_are_drawn_in_order_under_their_names():
    rows = np.arange(12 * 64).reshape(12, 64)
    axes = plot_digits(rows, title="Twelve", names=range(12))
    plt.close(axes[0].figure)
    assert [ax.get_title() for ax in axes] == [str(number) for number in range(12)]
    assert np.array_equal([ax.images[0].get_array().ravel() for ax in axes], rows)


def test_one_digit_alone_is_refused():
    with pytest.raises(ValueError, match="rows of 64 values"):
        plot_digits(np.zeros(64), title="")
