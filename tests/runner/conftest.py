import pytest

from kmeans_lessons.grading.outcomes import ConfinementUnavailable, Limits
from kmeans_lessons.grading.runner import Runner

SHORT = Limits(
    cpu_seconds=0.6,
    waiting_seconds=1.5,
    memory_mb=150,
    output_mb=1,
    disk_mb=5,
    files=50,
    threads=20,
)


def _runner(limits):
    try:
        runner = Runner(limits)
    except ConfinementUnavailable as error:
        pytest.skip(str(error))
    with runner:
        yield runner


@pytest.fixture(scope="session")
def runner():
    yield from _runner(Limits())


@pytest.fixture(scope="session")
def strict_runner():
    """Its limits are low, so that runaway code is stopped soon."""
    yield from _runner(SHORT)
