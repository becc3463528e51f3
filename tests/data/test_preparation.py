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
        ("#", np.sort([*range(1, N - 4), 3, 3, 6, 9, 15]), "number the rows"),
        (
            "x",
            np.random.default_rng(1).permutation([*range(N - 4), 3, 6, 9, 15]),
            "number the rows",
        ),
        ("Baujahr", np.arange(N) * 7 % 50 + 1950, "a date"),
        ("x", 20240101 + np.arange(N) % 28, "a date"),
        ("sum", [1, 0.999, 1, 1.001] * 10, "but for rounding"),
        ("sum", [100, 99.9, 100.1, 100, 100.2] * 8, "but for rounding"),
        ("sum", [1, 0.1 + 0.2 + 0.7 - 1e-16, 1 + 2e-16, 1] * 10, "but for rounding"),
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
        ("Ease of buying a ticket", [1, 2, 3, 4, 5] * 8),
        ("ticket", [1, 2, 3, 4, 5] * 8),
        ("Quality of the class", [1, 2, 3, 4, 5] * 8),
        ("How easy was it to show your ID", [1, 2, 3, 4, 5] * 8),
        ("Lines of code", np.arange(N) ** 2 + 20),
        ("Minutes on the phone", np.arange(N) ** 2),
        ("density", np.linspace(0.99, 1.01, N).round(4)),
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


def test_what_is_no_table_is_refused():
    with pytest.raises(ValueError, match="not ndarray"):
        data.prepare(SIZES)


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
        ([*SIZES[1:], -999], "missing=[-999]"),
        ([*SIZES[8:], *[999] * 8], "missing=[999]"),
        ([*SIZES[1:], -700], "x = -700 (index 39)"),
        ([0] * 39 + [0.5], "one value in nearly every row"),
        (1 / np.linspace(0.1, 2, N), "long tail"),
        ([1, 2, 3, 4] * 10, "only 4 values"),
        (RNG.choice(np.arange(10_000, 99_999), N, replace=False), "Is it an identifier?"),
        ([np.nan] * 8 + [*SIZES[8:]], "20% of the rows are left out"),
    ],
)
def test_cautions(values, caution):
    assert caution in str(with_column("x", values))


@pytest.mark.parametrize("rows", [20, 60, 500])
def test_whole_measurements_are_not_taken_for_row_numbers_even_when_sorted(rows):
    rng = np.random.default_rng(rows)
    spans = np.geomspace(rows / 4, rows * 4, 100).astype(int)
    table = pd.DataFrame([np.sort(rng.integers(0, span, rows)) for span in spans]).T
    assert len(data.prepare(table).columns_left_out) <= 1


def test_a_survey_gets_a_few_cautions_and_the_gravest_first():
    survey = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (300, 55)))
    survey.iloc[:4, 7] = 99
    prepared = data.prepare(survey)
    assert len(prepared.cautions) <= 3
    assert "missing=[99]" in prepared.cautions[0]
    assert len(str(prepared).splitlines()) < 10


def test_one_measure_in_three_columns():
    table = pd.DataFrame({"cm": SIZES, "inches": (SIZES / 2.54).round(1), "m": SIZES / 100})
    table["other"] = np.random.default_rng(1).normal(size=N)
    (caution,) = data.prepare(table).cautions
    assert "3 votes" in caution and "leave_out=['inches', 'm']" in caution
    assert not data.prepare(table, leave_out=["inches", "m"]).cautions


def test_a_total_beside_its_parts():
    table = pd.DataFrame(np.random.default_rng(0).normal(9, 1, (N, 3)), columns=list("abc"))
    (caution,) = data.prepare(table.assign(all=table.sum(axis=1))).cautions
    assert "leave_out=['all']" in caution


def test_coordinates_can_keep_their_proportions():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"Lat": rng.normal(52, 0.02, 90), "lng": rng.normal([4, 5, 6] * 30, 0.02)})
    assert "same_scale=['Lat', 'lng']" in data.prepare(table).cautions[0]
    prepared = data.prepare(table, same_scale=["Lat", "lng"])
    assert not prepared.cautions
    ratios = prepared.X.std(axis=0) / table.std(ddof=0).to_numpy()
    assert ratios[0] == pytest.approx(ratios[1])
    assert prepared.X.var(axis=0).sum() == pytest.approx(2)


def test_sparse_counts_are_profiled_by_their_means():
    table = pd.DataFrame({"size": np.sort(SIZES), "visits": [0] * 34 + [1, 1, 1, 2, 2, 3]})
    prepared = data.prepare(table)
    profiles = prepared.profiles(prepared.row_labels([0] * 20 + [1] * 20))
    assert list(profiles) == ["rows", "size", "visits (mean)"]
    assert profiles["visits (mean)"].tolist() == [0, 0.5]


def test_the_report_on_a_source_names_the_files_lines():
    source = data.open_table(data.path("penguins.csv"))
    assert "(line 5, 273)" in str(data.prepare(source))
    assert "(index 3, 271)" in str(data.prepare(source.table))
