"""The C parser's reading of a file is the one that the csv module gives, cell by cell."""

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kmeans_lessons import data
from kmeans_lessons.data.reading import columns, grid
from tests.data.files import write

CELLS = st.sampled_from(
    ["1", "-20", "0", "3.5", "1.234", "0,5", "007", "1e3", "inf", "", " ", "NA", "None", "TRUE"]
    + ["é", "a b", " 4 ", "$5", '"6"', '""', '"1,234"', '"a;b\t"', '"x""y"', '"p\nq"', '5" nail']
)
PALETTES = st.lists(st.lists(CELLS, min_size=1, max_size=3), min_size=1, max_size=4)


def outcome(path):
    try:
        source = data.open_table(path, separator=path.stem.replace("tab", "\t"))
    except ValueError as error:
        return str(error)
    return source


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    PALETTES, st.sampled_from([",", ";", " ", "tab"]), st.sampled_from(["\n", "\r\n"]), st.randoms()
)
def test_both_parsers_agree(tmp_path, palettes, name, ending, random):
    separator = name.replace("tab", "\t")
    rows = [[f"c{number}" for number in range(len(palettes))]]
    rows += [[random.choice(cells) for cells in palettes] for _ in range(6)]
    text = ending.join(map(separator.join, rows)) + random.choice(["", ending])
    path = write(tmp_path, text, f"{name}.csv")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grid, "_BLOCK", 8)
        patch.setattr(columns, "_TOP_ROWS", 2)
        fast = outcome(path)
        patch.setattr(grid.PlainGrid, "of", lambda *_: None)
        slow = outcome(path)
    if isinstance(slow, str) or isinstance(fast, str):
        assert fast == slow
    else:
        pd.testing.assert_frame_equal(fast.table, slow.table)
        pd.testing.assert_frame_equal(fast.cells, slow.cells)
        assert (fast.lines.tolist(), sorted(fast.notes)) == (
            slow.lines.tolist(),
            sorted(slow.notes),
        )


def test_plain_columns_are_never_looked_at_cell_by_cell(monkeypatch):
    examined = []
    start = columns.Column.__init__
    monkeypatch.setattr(
        columns.Column,
        "__init__",
        lambda self, name, *rest: examined.append(name) or start(self, name, *rest),
    )
    data.open_table(data.path("penguins.csv"))
    assert examined == ["species", "island", "sex"]
