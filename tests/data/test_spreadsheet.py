"""Text that a spreadsheet would run is disarmed, and other text is left alone."""

import pytest

from kmeans_lessons.data.spreadsheet import as_text


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\tx", "\rx", " =1", "＝1"])
def test_a_formula_gets_an_apostrophe_once(text):
    assert as_text(text) == as_text(as_text(text)) == "'" + text


@pytest.mark.parametrize("text", ["", "José Ñ", "Doe, Jane", "a=b", "007", " x"])
def test_other_text_is_unchanged(text):
    assert as_text(text) == text
