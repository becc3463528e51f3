"""Figures in a real browser: a widget's controls redraw it, and a screen reader gets words."""

import re
import shutil

from kmeans_lessons import bundled
from kmeans_lessons.course.lessons import find_lesson


def test_figures_have_alt_text_and_a_slider_changes_its_plot(start_lab, tmp_path, expect):
    lesson = find_lesson(bundled.NOTEBOOKS, "02-lloyd")
    shutil.copy(lesson.path, tmp_path)
    code = [cell for cell in lesson.read().cells if cell.cell_type == "code"]
    place = next(i for i, cell in enumerate(code) if cell.source.startswith("explore_rounds("))

    lab = start_lab(tmp_path)
    notebook = lab.open_notebook(lesson.path.name)
    still = notebook.cell(code[place - 1].id).locator(".jp-OutputArea img")
    alt = code[place - 1].outputs[0].metadata["image/png"]["alt"]
    expect(still).to_have_accessible_name(alt)
    expect(still).not_to_have_js_property("naturalHeight", 0)
    for cell in (code[0], code[place - 1], code[place]):
        output = notebook.run(cell.id)
    expect(still).to_have_accessible_name(alt)
    plot = output.get_by_alt_text("Lloyd's rounds")
    expect(plot).to_have_js_property("naturalHeight", 400)
    start, picture = plot.get_attribute("src"), plot.screenshot()

    output.locator(".noUi-handle").press("ArrowRight")
    expect(output.locator(".widget-readout")).to_have_text("1")
    expect(plot).not_to_have_attribute("src", start)
    assert plot.screenshot() != picture

    output.locator(".widget-play button").first.click()
    expect(output.locator(".widget-readout")).to_have_text("5")

    notebook.type(code[1].id, "from kmeans_lessons import choose_k; choose_k(data.load_blobs())")
    spoken = notebook.run(code[1].id).aria_snapshot
    expect(notebook.cell(code[1].id).get_by_role("img", name="Five criteria")).to_be_visible()
    assert re.search(r"paragraph: .?Separate groups: k = 5\.", spoken())
