import pytest

from kmeans_lessons.course.build import build
from tests.course.toy import make_course


@pytest.fixture
def course(tmp_path):
    """The toy course, built."""
    course = make_course(tmp_path / "a course")
    build(course)
    return course
