from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure
from sklearn.datasets import load_iris, load_wine, make_blobs
from sklearn.preprocessing import scale

from kmeans_lessons import choose_k, kmeans, silhouette_score
from kmeans_lessons.clustering import calinski_harabasz, choosing
from kmeans_lessons.visuals import choice
from tests.clustering.helpers import column, grid_blobs

FOUR, _ = grid_blobs(side=2, size=40, spread=0.1)


@pytest.fixture(scope="module")
def four():
    return choose_k(FOUR, range(1, 7), random_state=0)


def test_clear_clusters_get_a_plain_answer(four):
    assert four.best_k == 4
    assert four.reason == "k = 4: Calinski-Harabasz, silhouette and gap all agree."


def test_the_table_holds_each_criterion(four):
    fit, row = kmeans(FOUR, 4, random_state=0), four.table.loc[4]
    assert four.table.index.tolist() == [1, 2, 3, 4, 5, 6]
    assert row["inertia"] == pytest.approx(fit.inertia)
    assert row["silhouette"] == pytest.approx(silhouette_score(FOUR, fit.labels))
    assert row["calinski_harabasz"] == pytest.approx(calinski_harabasz(FOUR, fit.labels))
    assert four.table.loc[1, ["silhouette", "calinski_harabasz"]].isna().all()


def test_the_gap_matches_theory_on_a_line():
    """Cutting even noise in two leaves a quarter of its inertia."""
    X = make_blobs(2000, centers=[[0], [10]], random_state=0)[0]
    table = choose_k(X, [1, 2], random_state=0).table
    expected = np.log(table["inertia"][1] / 4 / table["inertia"][2])
    assert table["gap"].tolist() == pytest.approx([0, expected], abs=0.03)


@pytest.mark.parametrize("d", [1, 2, 8])
@pytest.mark.parametrize("stretch", [1, 10])
@pytest.mark.parametrize("kind", ["uniform", "normal"])
def test_noise_has_no_clusters(kind, stretch, d):
    rng = np.random.default_rng(d)
    X = getattr(rng, kind)(size=(150, d)) * np.geomspace(stretch, 1, d)
    result = choose_k(X @ np.linalg.qr(rng.normal(size=(d, d)))[0], range(1, 6), random_state=0)
    assert result.best_k == 1
    assert result.reason.startswith("No clusters")


@pytest.mark.parametrize(
    ("X", "k"),
    [
        (scale(load_wine().data), 3),
        (make_blobs(200, centers=[[0], [9], [20]], random_state=0)[0], 3),
        (make_blobs(240, centers=np.eye(30)[:6] * [[12], *[[5]] * 5], random_state=0)[0], 6),
        (np.repeat([[0, 0], [1, 5], [9, 2]], 20, axis=0), 3),
        (FOUR * 1e-200, 4),
        (np.ones((30, 2)), 1),
        (column(1, 2), 1),
    ],
)
def test_finds_the_true_k(X, k):
    assert choose_k(X, range(1, 9), random_state=0).best_k == k


def test_says_when_criteria_disagree():
    result = choose_k(load_iris().data, range(1, 7), random_state=0)
    assert result.best_k == 3
    assert "disagree: silhouette prefers 2" in result.reason


@pytest.mark.parametrize("ks", [range(1, 5), range(4, 7)])
def test_says_when_the_best_is_at_an_edge(ks):
    assert "edge of the range" in choose_k(FOUR, ks, random_state=0).reason


def test_says_when_the_clusters_lie_beyond_the_range():
    X, _ = grid_blobs(side=5, size=40, spread=0.05)
    assert "does: try a wider range" in choose_k(X, range(1, 4), random_state=0).reason


def test_says_when_one_column_drowns_the_rest():
    assert "scale the columns" in choose_k(load_wine().data, range(1, 4), random_state=0).reason


def test_says_when_it_samples(monkeypatch):
    monkeypatch.setattr(choosing, "SILHOUETTE_ROWS", 100)
    result = choose_k(FOUR, range(3, 6), random_state=0)
    assert result.best_k == 4
    assert "silhouette uses a sample of 100 of the 160 rows" in result.reason


@pytest.mark.parametrize("ks", [[], 5, [0, 1], [2.5], [500]])
def test_bad_ks(ks):
    with pytest.raises(ValueError, match="k"):
        choose_k(FOUR, ks)


def test_a_seed_repeats(four):
    assert choose_k(FOUR, range(1, 7), random_state=0).table.equals(four.table)


def test_the_plot_draws_the_table(four):
    axes = four.plot(Figure().subplots(2, 2))
    for ax, name in zip(axes.flat, choice.PANELS, strict=True):
        np.testing.assert_array_equal(ax.lines[0].get_ydata(), four.table[name])


def test_a_notebook_gets_a_picture_with_alt_text(four):
    data, metadata = DisplayFormatter().format(four)
    assert data["text/plain"] == four.reason
    assert four.reason in metadata["image/png"]["alt"]


@pytest.mark.parametrize(("quiet_seconds", "shown"), [(0, True), (1e9, False)])
def test_only_a_long_sweep_shows_progress(monkeypatch, capsys, quiet_seconds, shown):
    monkeypatch.setattr(choice, "QUIET_SECONDS", quiet_seconds)
    choose_k(FOUR, [3, 4])
    assert ("1 of 2" in capsys.readouterr().err) == shown


@pytest.mark.parametrize("attended", [True, False])
def test_a_notebook_shows_progress_only_to_a_person_and_then_erases_it(monkeypatch, attended):
    shell = SimpleNamespace(kernel=None, get_parent=lambda: {"content": {"allow_stdin": attended}})
    display = Mock()
    monkeypatch.setattr(choice, "QUIET_SECONDS", 0)
    monkeypatch.setattr(choice, "get_ipython", lambda: shell)
    monkeypatch.setattr(choice, "display", display)
    choose_k(FOUR, [4])
    shown = [call.args[0] for call in display.return_value.update.call_args_list]
    assert shown == ([{"text/plain": "Choosing k: 0 of 1 tried"}, {}] if attended else [])
    assert display.called == attended
