"""A clustering of a DataFrame is never applied to the wrong columns in silence."""

import numpy as np
import pytest

from kmeans_lessons import data, kmeans, lloyd, lloyd_steps, minibatch_kmeans

TABLE = data.load_blobs()
START = TABLE.to_numpy()[:3]


@pytest.mark.parametrize(
    "fit",
    [
        lambda: kmeans(TABLE, 3, random_state=0),
        lambda: kmeans(TABLE, 3, swap=False, random_state=0),
        lambda: kmeans(TABLE, 3, init=START),
        lambda: lloyd(TABLE, START),
        lambda: next(lloyd_steps(TABLE, START)),
        lambda: minibatch_kmeans(TABLE, 3, random_state=0),
    ],
)
def test_predict_refuses_columns_in_another_order(fit):
    result = fit()
    for same in (TABLE, TABLE.to_numpy()):
        np.testing.assert_array_equal(result.predict(same), result.labels)
    with pytest.raises(ValueError, match=r"Pass X\[\['X1', 'X2'\]\]"):
        result.predict(TABLE[["X2", "X1"]])
