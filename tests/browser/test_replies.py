"""How a check's three replies look in JupyterLab."""

import shutil
from pathlib import Path

import nbformat
import numpy as np

LESSON = Path(__file__).parents[2] / "notebooks" / "02-lloyd" / "02-lloyd.ipynb"
ERROR = '[data-mime-type="application/vnd.jupyter.stderr"]'
DISTANCES = "def squared_distances(X, C): return np.linalg.norm(X[:, None] - C, axis=2)"


def card(output, text):
    """The one card that an output shows, once it has this text. No red error shows beside it."""
    found = output.locator(".kmeans-lessons-reply", has_text=text)
    found.wait_for()
    assert not any(error.is_visible() for error in output.locator(ERROR).all())
    return found


def colour(element, name):
    value = element.evaluate("(node, name) => getComputedStyle(node)[name]", name)
    return np.array(value[value.index("(") + 1 : -1].split(","), dtype=float)


def contrast(reply):
    """WCAG's ratio between a card's text and its tint over the page."""
    page = colour(reply.page.locator(".jp-Notebook"), "backgroundColor")[:3]
    *tint, opacity = colour(reply, "backgroundColor")
    ground = page + opacity * (tint - page)
    *ink, opacity = [*colour(reply, "color"), 1][:4]
    shades = np.array([ground, ground + opacity * (ink - ground)]) / 255
    linear = np.where(shades < 0.04045, shades / 12.92, ((shades + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ [0.2126, 0.7152, 0.0722])
    return (lighter + 0.05) / (darker + 0.05)


def test_unanswered_wrong_and_right_each_look_like_what_they_are(start_lab, tmp_path):
    shutil.copy(LESSON, tmp_path)
    lab = start_lab(tmp_path)
    notebook = lab.open_notebook(LESSON.name)
    imports = next(c for c in nbformat.read(LESSON, 4).cells if c.cell_type == "code")
    notebook.run(imports.id)

    card(notebook.run("round_cost_test"), "has no answer to check yet")
    card(notebook.run("round_cost"), "not answered yet")
    unanswered = card(notebook.run("round_cost_test"), "round_cost is not answered yet")

    notebook.type("round_cost", "round_cost = c")
    card(notebook.run("round_cost"), "Put the letter in quotes")

    notebook.type("squared_distances", DISTANCES)
    notebook.run("squared_distances")
    wrong = card(notebook.run("squared_distances_test"), "not squared distances")
    got, expected = (wrong.get_by_text(t).bounding_box() for t in ("It returned", "It should"))
    assert got["y"] == expected["y"]
    assert got["x"] + got["width"] < expected["x"]

    notebook.type("assign_clusters", "assign_clusters = lambda *a: squared_distances(*a).argmin(1)")
    notebook.run("assign_clusters")
    right = card(notebook.run("assign_clusters_test"), "assign_clusters is right")

    notebook.type("compute_inertia", "compute_inertia = no_such_name")
    notebook.run("compute_inertia").locator(ERROR, has_text="Traceback").wait_for()

    replies = [unanswered, wrong, right]
    calm, warm, green = (colour(reply, "borderLeftColor") for reply in replies)
    assert (np.ptp(calm) < 40, warm.argmax(), green.argmax()) == (True, 0, 1)
    assert min(map(contrast, replies)) > 7
    lab.page.get_by_role("menuitem", name="Settings").click()
    lab.page.locator(".lm-Menu-itemLabel").get_by_text("Theme", exact=True).click()
    lab.page.locator(".lm-Menu-itemLabel").get_by_text("JupyterLab Dark", exact=True).click()
    lab.page.locator('body[data-jp-theme-light="false"]').wait_for(state="attached")
    lab.page.locator("#jupyterlab-splash").wait_for(state="detached")
    assert min(map(contrast, replies)) > 7

    notebook.save()
    saved = {cell.id: cell for cell in nbformat.read(tmp_path / LESSON.name, 4).cells}
    assert saved["round_cost_test"].outputs[-1].ename == "NotImplementedError"
    assert saved["squared_distances_test"].outputs[-1].ename == "CheckFailed"
