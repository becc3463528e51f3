import re
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import load_iris, load_wine, make_blobs
from sklearn.preprocessing import scale

from kmeans_lessons import choose_k, data, kmeans, silhouette_score
from kmeans_lessons.clustering import calinski_harabasz, choosing
from kmeans_lessons.visuals import choice
from tests.clustering.helpers import column, grid_blobs

FOUR, _ = grid_blobs(side=2, size=40, spread=0.1)


@pytest.fixture(scope="module")
def four():
    return choose_k(FOUR, range(1, 7), random_state=0)


def study(X, ks=range(1, 7), seed=0):
    """Choose k as lesson 10 does, after ``prepare``."""
    return choose_k(data.prepare(pd.DataFrame(X).add_prefix("x")).X, ks, random_state=seed)


def test_clear_clusters_get_a_plain_answer(four):
    assert (four.evidence, four.best_k, four.split_k) == ("separate", 4, 4)
    assert four.reason == (
        "Separate groups: k = 4. A valley parts each cluster from its neighbours. "
        "The silhouette and Calinski-Harabasz both peak at 4."
    )


def test_the_table_holds_each_criterion(four):
    fit, row = kmeans(FOUR, 4, random_state=0), four.table.loc[4]
    assert four.table.index.tolist() == [1, 2, 3, 4, 5, 6]
    assert row["inertia"] == pytest.approx(fit.inertia)
    assert row["silhouette"] == pytest.approx(silhouette_score(FOUR, fit.labels))
    assert row["calinski_harabasz"] == pytest.approx(calinski_harabasz(FOUR, fit.labels))
    assert four.table.loc[1, ["silhouette", "calinski_harabasz"]].isna().all()


SINGLE_CLOUDS = {
    "skewed": lambda rng: rng.gamma(3, 10, (1000, 5)),
    "ratings": lambda rng: 1 + rng.choice(5, (300, 3), p=[0.03, 0.05, 0.12, 0.3, 0.5]),
    "one rating": lambda rng: rng.integers(1, 6, (300, 1)),
    "heavy tails": lambda rng: rng.standard_cauchy((300, 3)),
    "logged counts": lambda rng: np.log1p(rng.negative_binomial(0.7, 0.08, (300, 2))),
    "slanting": lambda rng: np.exp(rng.normal(size=(200, 1)) + rng.normal(size=(200, 3))),
    "even": lambda rng: rng.random((150, 2)),
    "wide": lambda rng: rng.normal(size=(40, 60)),
}


@pytest.mark.parametrize("kind", SINGLE_CLOUDS)
def test_a_single_cloud_has_no_clusters_but_can_be_cut(kind):
    result = study(SINGLE_CLOUDS[kind](np.random.default_rng(0)))
    assert (result.evidence, result.best_k) == ("none", 1)
    assert result.reason.startswith("No clusters")
    assert f"k = {result.split_k} makes the best cut" in result.reason
    assert result.split_k > 1


@pytest.mark.parametrize("outlier", [[40, 0, 0], [40, 40, 40]])
def test_an_outlier_is_named_and_is_no_cluster(outlier):
    result = study(np.vstack([np.random.default_rng(0).normal(size=(199, 3)), outlier]))
    assert result.evidence == "none"
    assert "outlier in row 199 of X" in result.reason


def test_a_curve_is_not_separate():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 2, 300)
    assert study(np.column_stack([x, x**2 + rng.normal(0, 0.1, 300)])).evidence != "separate"


def test_two_groups_with_no_clear_valley_overlap():
    X = np.random.default_rng(0).normal(size=(440, 6))
    X[:140, :3] += 2
    result = study(X)
    assert (result.evidence, result.best_k, result.split_k) == ("overlapping", 2, 2)


def test_groups_in_one_column_are_not_cut_further_along_the_others():
    X = np.random.default_rng(0).normal(size=(440, 2))
    X[:220, 0] += 4
    result = study(X)
    assert (result.evidence, result.best_k) == ("separate", 2)


def test_a_far_group_of_six_rows_survives_the_sampling(monkeypatch):
    monkeypatch.setattr(choosing, "SILHOUETTE_ROWS", 1000)
    X = np.random.default_rng(0).normal(size=(60_006, 2))
    X[-6:] += 500
    result = choose_k(X, range(1, 4), random_state=0)
    assert (result.evidence, result.best_k) == ("separate", 2)
    assert re.search(r"silhouette uses 1,00\d of the 60,006 rows", result.reason)


def test_tight_groups_of_four_rows_are_found_and_finer_cuts_are_not_judged():
    rng = np.random.default_rng(0)
    X = np.repeat(rng.normal(0, 10, (8, 6)), 4, axis=0) + rng.normal(0, 0.1, (32, 6))
    result = choose_k(X, range(1, 14), random_state=0)
    assert (result.evidence, result.best_k) == ("separate", 8)
    assert "Not judged: k = 11 to 13" in result.reason


@pytest.mark.parametrize("seed", range(2))
def test_two_groups_or_three_is_a_close_call(seed):
    X = make_blobs([2000] * 3, centers=[[0, 0], [3, 0], [13, 8]], random_state=seed)[0]
    result = choose_k(X, range(1, 5), random_state=seed)
    assert result.best_k in (2, 3)
    assert "close call" in result.reason


@pytest.mark.parametrize("seed", range(12))
def test_the_reason_agrees_with_the_table(seed):
    rng = np.random.default_rng(seed)
    n, d, centres = rng.integers([4, 1, 1], [90, 5, 5])
    X = make_blobs(n, d, centers=centres, cluster_std=rng.uniform(0.2, 3), random_state=seed)[0]
    result = choose_k(X.round(rng.integers(3)), range(rng.integers(1, 3), 6), random_state=seed)
    table, k = result.table, result.split_k
    assert result.best_k == (1 if result.evidence == "none" else k)
    assert (result.evidence == "separate") == (table["groups"] > 1).any()
    assert ("Not judged: k =" in result.reason) == table["groups"].isna().any()
    if result.evidence == "none":
        assert not (table["gap"] > table["gap_needed"]).any()
        return
    peaks = re.search(r"The silhouette [^.]*", result.reason)[0]
    assert set(map(int, re.findall(r"\d+", peaks))) == set(
        table[["silhouette", "calinski_harabasz"]].idxmax()
    )
    if table["silhouette"][table["groups"].notna()].idxmax() != k:
        assert "close call: the silhouette is higher" in result.reason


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
    result = choose_k(load_iris().data, range(1, 5), random_state=0)
    assert (result.evidence, result.best_k) == ("separate", 2)
    assert "The silhouette peaks at 2, and Calinski-Harabasz at 3." in result.reason


@pytest.mark.parametrize(("X", "ks"), [(np.ones((30, 2)), range(1, 5)), (FOUR, [1])])
def test_says_when_nothing_could_be_judged(X, ks):
    result = choose_k(X, ks)
    assert (result.evidence, result.best_k, result.split_k) == ("none", 1, 1)
    assert "no k above 1 could be judged" in result.reason


@pytest.mark.parametrize("ks", [range(1, 5), range(4, 7)])
def test_says_when_the_best_is_at_an_edge(ks):
    assert "edge of the range" in choose_k(FOUR, ks, random_state=0).reason


def test_says_when_the_clusters_lie_beyond_the_range():
    X, _ = grid_blobs(side=5, size=40, spread=0.05)
    assert "try a wider" in choose_k(X, range(1, 4), random_state=0).reason


def test_says_when_one_column_drowns_the_rest():
    assert "scale the columns" in choose_k(load_wine().data, range(1, 4), random_state=0).reason


def test_says_when_it_leaves_columns_out_of_the_gap(monkeypatch):
    monkeypatch.setattr(choosing, "GAP_COLUMNS", 1)
    assert "gap statistic uses 1 of the 2 columns" in choose_k(FOUR, [4], random_state=0).reason


@pytest.mark.parametrize("ks", [[], 5, [0, 1], [2.5], [500]])
def test_bad_ks(ks):
    with pytest.raises(ValueError, match="k"):
        choose_k(FOUR, ks)


def test_a_seed_repeats(four):
    assert choose_k(FOUR, range(1, 7), random_state=0).table.equals(four.table)


@pytest.mark.parametrize("count", [4, 5])
def test_the_plot_draws_the_table(four, count):
    axes = four.plot(Figure().subplots(count))
    for ax, name in zip(axes, list(choice.PANELS)[:count], strict=True):
        np.testing.assert_array_equal(ax.lines[0].get_ydata(), four.table[name])
        assert ax.lines[-1].get_xdata() == [4, 4]


def test_a_notebook_gets_the_reason_as_text_and_a_picture_with_alt_text(four, monkeypatch):
    display = Mock()
    monkeypatch.setattr(choice, "display", display)
    monkeypatch.setattr("IPython.display.display", display)
    four._ipython_display_()
    text, picture, _ = display.call_args_list
    assert text.args[0] == {"text/markdown": four.reason, "text/plain": four.reason}
    assert four.reason in picture.kwargs["metadata"]["image/png"]["alt"]


@pytest.mark.parametrize(("quiet_seconds", "shown"), [(0, True), (1e9, False)])
def test_only_a_long_sweep_shows_progress(monkeypatch, capsys, quiet_seconds, shown):
    monkeypatch.setattr(choice, "QUIET_SECONDS", quiet_seconds)
    choose_k(FOUR, [3, 4])
    assert ("25% done" in capsys.readouterr().err) == shown


@pytest.mark.parametrize("attended", [True, False])
def test_a_notebook_shows_progress_only_to_a_person_and_then_erases_it(monkeypatch, attended):
    shell = SimpleNamespace(kernel=None, get_parent=lambda: {"content": {"allow_stdin": attended}})
    display = Mock()
    monkeypatch.setattr(choice, "QUIET_SECONDS", 0)
    monkeypatch.setattr(choice, "get_ipython", lambda: shell)
    monkeypatch.setattr(choice, "display", display)
    choose_k(FOUR, [4])
    shown = [call.args[0] for call in display.return_value.update.call_args_list]
    lines = [{"text/plain": f"Choosing k: {share}% done"} for share in (0, 50)]
    assert shown == ([*lines, {}] if attended else [])
    assert display.called == attended
