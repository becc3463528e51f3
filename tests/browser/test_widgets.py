"""A widget in a real browser: its slider and its play button both redraw the plot."""

import shutil

import pytest

from kmeans_lessons import bundled
from kmeans_lessons.course.lessons import find_lesson


def test_moving_a_slider_changes_the_plot(start_lab, tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect
    lesson = find_lesson(bundled.NOTEBOOKS, "02-lloyd")
    shutil.copy(lesson.path, tmp_path)
    code = [cell for cell in lesson.read().cells if cell.cell_type == "code"]
    place = next(i for i, cell in enumerate(code) if cell.source.startswith("explore_rounds("))

    lab = start_lab(tmp_path)
    notebook = lab.open_notebook(lesson.path.name)
    for cell in (code[0], code[place - 1], code[place]):
        output = notebook.run(cell.id)
    plot = output.get_by_alt_text("Lloyd's rounds")
    expect(plot).to_have_js_property("naturalHeight", 400)
    start, picture = plot.get_attribute("src"), plot.screenshot()

    output.locator(".noUi-handle").press("ArrowRight")
    expect(output.locator(".widget-readout")).to_have_text("1")
    expect(plot).not_to_have_attribute("src", start)
    assert plot.screenshot() != picture

    output.locator(".widget-play button").first.click()
    expect(output.locator(".widget-readout")).to_have_text("5")
