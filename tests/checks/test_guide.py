"""Follows "Add an exercise" in docs/writing-lessons.md."""

import re
from pathlib import Path

import numpy as np
import pytest

from kmeans_lessons import CheckFailed, check, hint
from kmeans_lessons.checks import find_exercise, lessons

GUIDE = Path(__file__).parents[2] / "docs" / "writing-lessons.md"
DECLARATION, ANSWER, TEST = re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.S)


@pytest.fixture
def namespace(tmp_path, monkeypatch):
    (tmp_path / "spread.py").write_text(DECLARATION)
    monkeypatch.setattr(lessons, "__path__", [*lessons.__path__, str(tmp_path)])
    yield {"np": np, "check": check}
    find_exercise.cache_clear()


def test_the_guides_solution_passes_and_has_a_hint(namespace, capsys):
    exec(ANSWER + TEST, namespace)
    hint("spread", 1)
    assert capsys.readouterr().out == "✓ spread is right.\nHint 1 of 2: Find the centroid first.\n"


def test_the_guides_mistake_is_named_by_both_tests(namespace):
    exec(ANSWER.replace(".sum(axis=1).mean()", ".sum()"), namespace)
    for part in TEST.split("### BEGIN HIDDEN TESTS"):
        with pytest.raises(CheckFailed) as failure:
            exec(part, namespace)
        assert failure.value.mistake == "total"
