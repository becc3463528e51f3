"""Every test here grades with the real runner, started once."""

import contextlib

import pytest

from kmeans_lessons.grading import grade
from kmeans_lessons.grading.runner import Runner
from tests.grading.classes import Class


class WatchedRunner:
    """Counts the submissions that are run. `spoil` may change each result, or interrupt."""

    def __init__(self, runner):
        self.runner = runner
        self.rehearse = runner.rehearse
        self.runs = 0
        self.spoil = lambda result: result

    def run(self, pairs):
        for key, result in list(self.runner.run(pairs)):
            self.runs += 1
            yield key, self.spoil(result)


@pytest.fixture(scope="session")
def real_runner():
    with Runner(confined=False, workers=1) as runner:
        yield runner


@pytest.fixture
def runner(real_runner, monkeypatch):
    watched = WatchedRunner(real_runner)
    monkeypatch.setattr(grade, "Runner", lambda **_: contextlib.nullcontext(watched))
    return watched


@pytest.fixture
def toy(tmp_path, runner):
    return Class(tmp_path)
