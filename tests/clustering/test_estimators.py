import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from kmeans_lessons import KMeans, MiniBatchKMeans, kmeans, minibatch_kmeans
from tests.clustering.helpers import column, squared_distances

IRIS, SPECIES = load_iris(return_X_y=True, as_frame=True)


@parametrize_with_checks([KMeans(), MiniBatchKMeans()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("make", "fit"), [(KMeans, kmeans), (MiniBatchKMeans, minibatch_kmeans)])
def test_an_estimator_gives_what_its_function_gives(make, fit):
    model, result = make(4, n_init="auto", random_state=3).fit(IRIS), fit(IRIS, 4, random_state=3)
    np.testing.assert_array_equal(model.cluster_centers_, result.centroids)
    np.testing.assert_array_equal(model.predict(IRIS), result.labels)
    np.testing.assert_allclose(
        model.transform(IRIS) ** 2, squared_distances(IRIS, result.centroids)
    )
    assert model.inertia_ == result.inertia == pytest.approx(-model.score(IRIS))


@pytest.mark.parametrize("make", [KMeans, MiniBatchKMeans])
def test_a_grid_search_tunes_a_pipeline(make):
    pipeline = make_pipeline(StandardScaler(), make(random_state=0), LogisticRegression())
    name = f"{make.__name__.lower()}__n_clusters"
    search = GridSearchCV(pipeline.set_output(transform="pandas"), {name: [1, 6]}, cv=3)
    assert search.fit(IRIS, SPECIES).best_params_ == {name: 6}


def test_columns_in_another_order_are_refused():
    with pytest.raises(ValueError, match="feature names"):
        KMeans(3).fit(IRIS).predict(IRIS.iloc[:, ::-1])


def test_partial_fit_keeps_running_means():
    model = MiniBatchKMeans(3, init=column(0, 10, 100)).partial_fit(column(1, 3, 9))
    assert model.cluster_centers_.ravel().tolist() == [2, 9, 100]
    model.partial_fit(column(5))
    assert model.cluster_centers_.ravel().tolist() == [3, 9, 100]
    assert (model.n_steps_, model.labels_.tolist(), model.inertia_) == (2, [0], 4)


def test_partial_fit_carries_on_from_fit():
    model = MiniBatchKMeans(1).fit(column(0, 2, 4)).partial_fit(column(10))
    assert model.cluster_centers_.tolist() == [[4]]
