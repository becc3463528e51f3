"""Writing an answer as a learner's notebook would, and catching the reply."""

import time

import numpy as np
import pytest

from kmeans_lessons import CheckFailed, check


def notebook(source):
    namespace = {"np": np, "time": time, "__name__": "__main__"}
    exec(source, namespace)
    return namespace


def failure(name, answer, **options):
    with pytest.raises(CheckFailed) as caught:
        check(name, answer, **options)
    return caught.value
