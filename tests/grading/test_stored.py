"""What a release has stored in a gradebook or a student's folder is still read whole."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

from kmeans_lessons.grading.gradebook.record import Record
from kmeans_lessons.grading.intake.submitted import RECEIPT, Folder

STORED = Path(__file__).with_name("stored")


def holds(loaded, saved):
    """Whether everything in `saved` is in `loaded`, which may have gained fields."""
    if isinstance(saved, dict):
        return all(holds(loaded[key], value) for key, value in saved.items())
    return json.loads(json.dumps(loaded)) == saved


def test_a_stored_record():
    saved = json.loads((STORED / "record.json").read_text())
    assert holds(asdict(Record.from_json(saved)), saved)


def test_a_stored_receipt(tmp_path):
    shutil.copy(STORED / "received.json", tmp_path / RECEIPT)
    saved = json.loads((STORED / "received.json").read_text())
    assert holds(asdict(Folder(tmp_path).receipt()), saved)
