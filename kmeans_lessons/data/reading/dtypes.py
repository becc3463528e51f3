"""Giving every column its type: numbers, true and false, or text."""

from typing import Any

import pandas as pd

from kmeans_lessons.data.reading.column import Column
from kmeans_lessons.data.reading.grid import Grid
from kmeans_lessons.data.reading.number_column import find_numbers
from kmeans_lessons.data.reading.options import Options
from kmeans_lessons.data.reading.text_column import to_text, to_verbatim


def type_columns(cells: pd.DataFrame, grid: Grid, options: Options) -> pd.DataFrame:
    """Type the columns, letting the clear ones show the file's decimal mark and its gaps."""
    names, missing = list(cells.columns), list(options.missing)
    if unknown := [name for name in options.text if name not in names]:
        raise ValueError(f"text= names {unknown}, but the columns are {names}.")
    columns = [Column(name, cells[name].tolist(), grid, missing) for name in names]
    numeric = {
        column.name: found
        for column in columns
        if column.name not in options.text and (found := find_numbers(column, options.decimal))
    }
    marks = {found.marks[0] for found in numeric.values() if len(found.marks) == 1}
    file_mark = marks.pop() if len(marks) == 1 else None
    gaps = {gap for found in numeric.values() for gap in found.column.gaps}

    def typed(column: Column) -> Any:
        if column.name in numeric:
            return numeric[column.name].to_array(file_mark)
        if column.name in options.text:
            return to_verbatim(column)
        return to_text(column, missing, gaps)

    return pd.DataFrame({column.name: typed(column) for column in columns})
