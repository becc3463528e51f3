"""The bundled data sets are what the lessons say they are."""

import runpy

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import scale

from kmeans_lessons import data
from kmeans_lessons.bundled import DATA


def fit(X, k):
    return KMeans(k, n_init=5, random_state=0).fit(X)


def test_generated_files_come_out_byte_for_byte(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", ["generate", str(tmp_path)])
    runpy.run_module("kmeans_lessons.data.generate", run_name="__main__")
    made = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    assert made == {file.name: file.read_bytes() for file in DATA.glob("cluster*")}


def test_blobs_give_the_published_figures():
    blobs = data.load_blobs()
    model = fit(blobs, 5)
    assert list(blobs) == ["X1", "X2"]
    assert model.inertia_ == pytest.approx(59.1352334987, abs=1e-9)
    assert silhouette_score(blobs, model.labels_) == pytest.approx(0.6848361583, abs=1e-9)
    assert sorted(np.bincount(model.labels_)) == [199, 199, 200, 201, 201]


def test_blobs_have_their_best_silhouette_and_their_elbow_at_five():
    blobs = data.load_blobs()
    models = {k: fit(blobs, k) for k in range(2, 9)}
    assert max(models, key=lambda k: silhouette_score(blobs, models[k].labels_)) == 5
    gain = {k: models[k - 1].inertia_ - models[k].inertia_ for k in range(3, 9)}
    assert max(range(3, 8), key=lambda k: gain[k] / gain[k + 1]) == 5


def test_kmeans_cuts_the_ellipsoids_wrongly_scaled_or_not():
    X, truth = data.load_ellipsoids(), data.ellipsoid_labels()
    assert list(X) == ["X1", "X2"]
    assert adjusted_rand_score(truth, fit(X, 5).labels_) < 0.75
    assert adjusted_rand_score(truth, fit(scale(X), 5).labels_) < 0.75


@pytest.mark.parametrize("seed", range(3))
def test_a_gaussian_mixture_finds_the_ellipsoids(seed):
    labels = GaussianMixture(5, random_state=seed).fit_predict(data.load_ellipsoids())
    assert adjusted_rand_score(data.ellipsoid_labels(), labels) > 0.98


@pytest.mark.parametrize(
    ("k", "expected"), [(2, [0, 0, 0, 0, 0, 0, 1, 1, 1]), (3, [0, 0, 0, 1, 1, 1, 2, 2, 2])]
)
def test_nine_points_split_in_two_and_in_three(k, expected):
    assert adjusted_rand_score(expected, fit(data.nine_points(), k).labels_) == 1


def test_penguins_keep_their_gaps_and_have_an_identifier():
    penguins = data.load_penguins()
    assert penguins["penguin_id"].tolist() == list(range(1, 345))
    assert penguins.isna().sum()[["body_mass_g", "sex"]].tolist() == [2, 11]


def test_gapminder_has_every_country_in_every_year():
    assert data.load_gapminder().groupby("year")["country"].nunique().tolist() == [142] * 12


@pytest.mark.parametrize(("name", "height"), [("coffee", 267), ("cat", 266)])
def test_photos_are_rgb_bytes(name, height):
    photo = data.load_photo(name)
    assert (photo.shape, photo.dtype) == ((height, 400, 3), np.uint8)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="penguins.csv"):
        data.path("penguin.csv")
    with pytest.raises(ValueError, match="coffee, cat"):
        data.load_photo("dog")


def test_every_file_has_its_terms_recorded():
    terms = (DATA / "README.md").read_text(encoding="utf-8")
    files = [file.name for file in DATA.glob("[!.]*") if file.suffix != ".md"]
    assert [name for name in files if f"`{name}`" not in terms] == []
