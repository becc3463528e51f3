"""What a release has stored in a gradebook or a student's folder is still read whole."""

import json
import shutil
import tarfile
from dataclasses import asdict
from pathlib import Path

import pytest

from kmeans_lessons.grading.commands.export import export
from kmeans_lessons.grading.commands.grade import grade
from kmeans_lessons.grading.gradebook.record import Record
from kmeans_lessons.grading.intake.submitted import RECEIPT, Folder, converter

STORED = Path(__file__).parents[1] / "stored"


def holds(loaded, saved):
    """Whether everything in `saved` is in `loaded`, which may have gained fields."""
    if isinstance(saved, dict):
        return all(holds(loaded[key], value) for key, value in saved.items())
    return json.loads(json.dumps(loaded)) == saved


def test_a_stored_record():
    saved = json.loads((STORED / "record.json").read_text())
    assert holds(asdict(converter.structure(saved, Record)), saved)


def test_a_stored_receipt(tmp_path):
    shutil.copy(STORED / "received.json", tmp_path / RECEIPT)
    saved = json.loads((STORED / "received.json").read_text())
    assert holds(asdict(Folder(tmp_path).receipt()), saved)


@pytest.mark.usefixtures("watched")
def test_a_class_in_format_1_keeps_its_scores_marks_and_reviews(tmp_path):
    """The archive is a course of model-written work, as commit a76e458 graded and exported it."""
    with tarfile.open(STORED / "format-1.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    expected = (tmp_path / "grades.csv").read_text("utf-8")

    def exported():
        export(tmp_path, "2", tmp_path / "grades.csv")
        return (tmp_path / "grades.csv").read_text("utf-8-sig")

    assert exported() == expected
    assert "Graded 13 submissions; skipped 0 unchanged." in grade(tmp_path, "2")
    assert exported() == expected
    assert "Say how to test that." in next(tmp_path.glob("feedback/studentd*/*/*.html")).read_text(
        "utf-8"
    )
    for download in sorted(tmp_path.glob("downloads/*.zip"), reverse=True):
        grade(tmp_path, "2", download)
    assert exported() == expected
