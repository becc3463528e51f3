"""The widget that scales one feature."""

import numpy as np
import pytest

from kmeans_lessons import data
from kmeans_lessons.visuals.scaling import FACTORS, explore_scaling

PAIR = ["bill_length_mm", "flipper_length_mm"]


@pytest.fixture(scope="module")
def penguins():
    return data.load_penguins().dropna(subset=PAIR)


@pytest.fixture(scope="module")
def explorer(penguins):
    return explore_scaling(penguins[PAIR], penguins["species"])


def dots(ax):
    return np.vstack([layer.get_offsets() for layer in ax.collections])


def test_panels_show_the_same_points_scaled_and_as_measured(explorer, penguins):
    seen, measured = map(dots, explorer.figure(factor=4).axes)
    assert seen.std(axis=0).tolist() == pytest.approx([1, 4])
    assert sorted(measured.tolist()) == sorted(penguins[PAIR].to_numpy().tolist())
    assert np.allclose(seen / [1, 4] * measured.std(axis=0) + measured.mean(axis=0), measured)


def test_species_are_matched_best_near_equal_scales(explorer):
    scores = {f: float(explorer.figure(factor=f).axes[1].get_title().split()[-1]) for f in FACTORS}
    assert 0.75 <= max(scores, key=scores.get) <= 1.5
    assert scores[1] > 0.85 > 0.6 > max(scores[0.1], scores[10])


def test_slider_redraws(explorer):
    before = explorer.picture.value
    explorer.controls["factor"].value = 10
    assert explorer.picture.value != before
