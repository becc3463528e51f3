"""The main job, in a real browser: from `kmeans-lessons start` to points in the gradebook."""

import sys

from tests.course.toy import copy_course, hand_in, scores, stock

LESSON = "05-mini-batch"
NOTEBOOK = f"{LESSON}/{LESSON}.ipynb"

WRONG = """\
def kmeans_clustering(data, n_clusters, batch_size):
    return KMeans(n_clusters=n_clusters).fit(data)
"""
RIGHT = """\
def kmeans_clustering(data, n_clusters, batch_size):
    if batch_size is not None:
        return MiniBatchKMeans(n_clusters, batch_size=batch_size).fit(data)
    return KMeans(n_clusters).fit(data)
"""


def answer(notebook, exercise, code):
    """Type an answer, run it and its check, and return the check's output."""
    notebook.type(exercise, code)
    notebook.run(exercise)
    return notebook.run(f"{exercise}_test")


def test_a_learner_corrects_an_answer_and_nbgrader_awards_its_points(start_lab, tmp_path):
    lab = start_lab(tmp_path, [sys.executable, "-m", "kmeans_lessons", "start"])
    lab.visit()
    lab.wait_for_notebook("01-first-clusters/01-first-clusters.ipynb")

    lab.page.locator(".jp-BreadCrumbs-home").first.click()
    lab.page.locator(".jp-DirListing-item", has_text="start-here.md").dblclick()
    lab.page.locator(f'.jp-MarkdownViewer a[href*="{LESSON}.ipynb"]').first.click()
    notebook = lab.wait_for_notebook(NOTEBOOK)
    notebook.run_up_to("kmeans_clustering")

    output = answer(notebook, "kmeans_clustering", WRONG)
    output.get_by_text("✗ kmeans_clustering").wait_for()
    assert "MiniBatchKMeans" in output.inner_text()

    output = answer(notebook, "kmeans_clustering", RIGHT)
    output.get_by_text("✓ kmeans_clustering").wait_for()
    notebook.save()

    course = copy_course(tmp_path / "course")
    hand_in(course, "student-01", tmp_path / "my-lessons" / NOTEBOOK)
    assert stock(course).generate_assignment(LESSON)["success"]
    assert stock(course).autograde(LESSON, "student-01")["success"]
    earned = scores(course, "student-01", LESSON)
    score, most = earned.pop("kmeans_clustering_test")
    assert score == most > 0
    assert not any(score for score, _ in earned.values())
