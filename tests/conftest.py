"""Settings that every test shares."""

import pytest
from hypothesis import settings

from kmeans_lessons.course.environment import use_this_environment

settings.register_profile("course", derandomize=True, deadline=None, database=None)
settings.load_profile("course")


@pytest.fixture(scope="session", autouse=True)
def private_jupyter(tmp_path_factory):
    """Keep the user's own Jupyter and IPython settings out of the tests, and the reverse."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
            patch.setenv(variable, str(home / variable.lower()))
        use_this_environment()
        yield
