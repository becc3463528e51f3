"""What the course's JupyterLab tells a learner, and which menus it gives them."""

import nbformat
import pytest
from nbgrader.exchange.default import Exchange

from kmeans_lessons import bundled
from kmeans_lessons.course.lab_kernel import advice
from kmeans_lessons.course.lab_server import hidden_plugins
from kmeans_lessons.course.lessons import find_lesson


@pytest.fixture
def lesson(tmp_path):
    """Lesson 2, its import cell's id, and a path to save it at."""
    blank = find_lesson(bundled.NOTEBOOKS, "2")
    notebook = blank.read()
    nbformat.write(notebook, tmp_path / blank.path.name)
    return notebook, notebook.cells[1].id, tmp_path / blank.path.name


def test_only_a_cell_above_that_has_not_run_explains_a_name_error(lesson):
    _, imports, path = lesson
    here = "squared_distances_test"
    assert "from the top" in advice("check", path, [here])
    assert "from the top" in advice("check", path, ["not saved yet"])
    assert "from the top" in advice("squared_distances", path, [imports, here])
    assert not advice("check", path, [imports, here])
    assert not advice("chek", path, [here])
    assert not advice("update_centroids", path, [here])
    assert not advice("check", path.with_name("Console 1"), [here])


def test_a_name_from_a_deleted_cell_leads_to_restore(lesson):
    notebook, _, path = lesson
    del notebook.cells[1]
    nbformat.write(notebook, path)
    assert "`kmeans-lessons restore 02-lloyd`" in advice("check", path, ["squared_distances_test"])


@pytest.mark.parametrize(
    ("setting", "has_exchange"),
    [
        ("c.CourseDirectory.course_id = 'kmeans'", False),
        ("c.Exchange.root = 'exchange'", True),
        ("c.ExchangeFactory.list = 'nbgrader.exchange.default.ExchangeList'", True),
        ("", True),
    ],
)
def test_assignment_list_is_shown_only_with_an_exchange(
    tmp_path, monkeypatch, setting, has_exchange
):
    monkeypatch.setattr(Exchange.root, "default_value", str(tmp_path / "usual"))
    (tmp_path / "nbgrader_config.py").write_text(setting)
    if not setting:
        (tmp_path / "usual").mkdir()
    hidden = hidden_plugins(tmp_path)
    assert "@jupyter/nbgrader:formgrader" in hidden
    assert ("@jupyter/nbgrader:assignment-list" not in hidden) == has_exchange


def test_a_courses_own_folder_keeps_every_menu(course):
    assert hidden_plugins(course) == []
