"""`prepare` chooses columns and rows, gives its reasons, and keeps labels on their rows."""

import numpy as np
import pandas as pd
import pytest

from kmeans_lessons import data

N = 40
RNG = np.random.default_rng(0)
SIZES = RNG.normal(50, 10, N)


def with_column(name, values, **options):
    return data.prepare(pd.DataFrame({"size": SIZES, name: values}), **options)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("colour", ["red", "blue"] * 20, "text"),
        ("kind", pd.Categorical([1, 2, 3, 4] * 10), "text"),
        ("seen", pd.date_range("2024-01-01", periods=N), "dates"),
        ("blank", np.nan, "empty"),
        ("tax", 0.2, "the same in every row"),
        ("CustomerID", RNG.integers(1, 999, N), "identifier"),
        ("zip_code", RNG.integers(10_000, 99_999, N), "identifier"),
        ("patient", RNG.permutation(N) + 500, "identifier"),
        ("order", np.delete(np.arange(N + 3), [4, 9, 20]), "identifier"),
        ("account", RNG.integers(10**8, 10**9, N), "identifier"),
        ("Year", RNG.integers(1990, 2020, N), "a date"),
        ("cluster", RNG.integers(0, 4, N), "a category"),
        ("member", [True, False] * 20, "two values"),
        ("score", np.where(np.arange(N) < 20, np.nan, SIZES), "missing in 50%"),
    ],
)
def test_a_column_is_left_out_with_its_reason(name, values, reason):
    prepared = with_column(name, values)
    assert list(prepared.features) == ["size"]
    assert reason in prepared.columns_left_out[name]
    assert f"{name}: " in str(prepared)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("population", (10 ** RNG.uniform(5, 9, N)).astype(int)),
        ("salary", np.sort(RNG.choice(np.arange(20_000, 90_000), N, replace=False))),
        ("number_of_rooms", RNG.integers(1, 8, N)),
        ("visits_per_year", RNG.integers(0, 50, N)),
        ("humid", RNG.integers(30, 90, N)),
        ("refractive_index", RNG.uniform(1, 2, N)),
        ("air_quality_index", RNG.integers(10, 60, N)),
        ("huge", SIZES * 1e300),
    ],
)
def test_a_measurement_is_kept_and_standardised(name, values):
    prepared = with_column(name, values)
    assert list(prepared.features) == ["size", name]
    assert prepared.X.mean(axis=0) == pytest.approx([0, 0], abs=1e-9)
    assert prepared.X.std(axis=0) == pytest.approx([1, 1])


def test_the_user_overrules_the_guesses():
    prepared = with_column("year", np.arange(N) + 1980, keep=["year"], leave_out="size")
    assert list(prepared.features) == ["year"]
    assert prepared.columns_left_out == {"size": "your choice"}


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (SIZES, {"leave_out": ["sise"]}, "the columns are"),
        (["a"] * N, {"keep": ["x"]}, "cannot be used: text"),
        (SIZES - 50, {"log": ["x"]}, "no logarithm"),
    ],
)
def test_an_impossible_request_is_refused(values, options, message):
    with pytest.raises(ValueError, match=message):
        with_column("x", values, **options)


@pytest.mark.parametrize("lowest", [0, 1])
def test_a_long_tail_is_logged_unless_the_user_says_not(lowest):
    spend = np.geomspace(1, 10_000, N) - 1 + lowest
    assert np.diff(with_column("spend", spend).X[:, 1]).std() == pytest.approx(0, abs=1e-9)
    assert with_column("spend", spend, log=[]).logged == []


def test_labels_land_on_their_own_rows_whatever_the_index():
    table = pd.DataFrame({"x": [9.5, np.nan, 1.5, np.inf, 8.5, 2.5, 2.0]}, index=list("abbcdaa"))
    prepared = data.prepare(table)
    labels = prepared.row_labels([3, 7, 3, 7, 7])
    assert labels.fillna(-1).tolist() == [1, -1, 0, -1, 1, 0, 0]
    assert prepared.profiles(labels).to_dict("list") == {"rows": [3, 2], "x": [2, 9]}
    assert "2 with no usable value for any column in use (index b, c)" in str(prepared)
    with pytest.raises(ValueError, match="each of the 5 rows"):
        prepared.row_labels([0] * 7)


def test_a_column_that_varies_only_in_incomplete_rows_is_left_out():
    table = pd.DataFrame({"size": [np.nan, *SIZES], "x": [0.5] + [1.5] * N})
    assert data.prepare(table).columns_left_out == {"x": "the same in every complete row"}


@pytest.mark.parametrize(
    ("table", "obstacle"),
    [
        ({"x": SIZES[:5]}, "Too few rows"),
        ({"x": SIZES[:1]}, "Too few rows"),
        ({"x": SIZES[:0]}, "Too few rows"),
        ({"name": ["a", "b"] * 20}, "No column"),
    ],
)
def test_a_table_that_cannot_be_clustered_says_why(table, obstacle):
    assert obstacle in data.prepare(pd.DataFrame(table)).obstacle


@pytest.mark.parametrize(
    ("values", "caution"),
    [
        ([*SIZES[1:], -999], "such as -999 (index 39)"),
        (1 / np.linspace(0.1, 2, N), "long tail"),
        ([1, 2, 3, 4] * 10, "only 4 values"),
        (RNG.choice(np.arange(10_000, 99_999), N, replace=False), "Is it an identifier?"),
        ([np.nan] * 8 + [*SIZES[8:]], "20% of the rows are left out"),
    ],
)
def test_cautions(values, caution):
    assert caution in str(with_column("x", values))
