"""Deciding whether a column holds numbers, and under which decimal mark."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kmeans_lessons.data.reading import numbers
from kmeans_lessons.data.reading.cells import names_an_identifier
from kmeans_lessons.data.reading.column import Column

# Digits that a number would lose: a leading zero, a dialling code, more than a float holds.
_DIGIT_LABEL = re.compile(r"\n(0\d+|\+\d{10,}|-?\d{16,})(?=\n)")
_CODE = re.compile(r"[A-Z][A-Z./ -]*\d[\w./ -]*|\d{4,}[A-Z]{1,2}")
_SAMPLE = 200


@dataclass
class NumberColumn:
    """A column of numbers: its written values without their unit, and the marks that fit them."""

    column: Column
    digits: list[str]
    unit: str
    marks: list[str]

    def to_array(self, file_mark: str | None) -> NDArray[np.float64] | NDArray[np.int64]:
        """Return the values, as integers if all are present and whole."""
        column = self.column
        values = np.full(len(column.values), np.nan)
        values[column.is_stored] = column.values[column.is_stored]
        values[column.is_written] = numbers.to_floats(self.digits, self._mark(file_mark))
        values[np.isin(values, column.gap_numbers)] = np.nan
        if self.unit == "%":
            column.note("is in per cent, so 15% is read as 0.15")
            return values / 100
        if self.unit:
            column.note(f"is in {self.unit}")
        is_whole = (np.abs(values) < 2**53).all() and (values == values.round()).all()
        return values.astype(np.int64) if is_whole else values

    def _mark(self, file_mark: str | None) -> str:
        """Settle values such as 1.234 by the other columns, or refuse them."""
        if len(self.marks) == 1:
            return self.marks[0]
        if file_mark:
            return file_mark
        joined, grid = "".join(self.digits), self.column.grid
        has_comma_separators = grid.separator == "," and len(grid.rows[0]) > 1
        if "," not in joined and ("." not in joined or has_comma_separators):
            return "."
        index = next(i for i, digits in enumerate(self.digits) if "," in digits or "." in digits)
        point, comma = numbers.readings(self.digits[index])
        raise ValueError(
            f"In column {self.column.name!r}, {self.column.quote(self.column.written[index])} "
            f"could be {point:g} or {comma:g}: the mark may be decimal, or group thousands. "
            "Pass decimal='.' for the first, or decimal=',' for the second."
        )


def find_numbers(column: Column, decimal: str | None) -> NumberColumn | None:
    """Return the column as numbers, or None if it is text."""
    digits, unit = column.written, ""
    marks = numbers.marks_that_fit(digits)
    if not marks:
        if _is_text(column):
            return None
        digits, unit = _take_off_unit(column)
        marks = numbers.marks_that_fit(digits)
    if _has_digit_labels(column):
        return None
    allowed = [decimal] if decimal else list(numbers.MARKS)
    marks = [mark for mark in marks if mark in allowed]
    if not marks:
        misfits = " and ".join(_first_misfit(column, digits, mark) for mark in allowed)
        if decimal:
            raise column.error(f"has {misfits}, which does not fit {decimal=}", "Mend the cell")
        raise column.error(f"mixes decimal marks, in {misfits}", "Use one mark throughout")
    return NumberColumn(column, digits, unit, marks)


def _first_misfit(column: Column, digits: list[str], mark: str) -> str:
    index = next(i for i, text in enumerate(digits) if mark not in numbers.marks_that_fit([text]))
    return column.quote(column.written[index])


def _is_text(column: Column) -> bool:
    """Say whether words rule the column. A few words among numbers are an error."""
    distinct = list(dict.fromkeys(column.written))
    sample = distinct[:: len(distinct) // _SAMPLE + 1]
    if not column.is_stored.any() and not any(map(numbers.is_number, sample)):
        return True
    words = [text for text in distinct if not numbers.is_number(text)]
    if not words:
        return False
    is_word = column.where(set(words))
    figures = column.values[~is_word & ~column.is_gap]
    if len(figures) <= is_word.sum() and len(set(figures)) <= len(words):
        return True
    codes = sum(bool(_CODE.fullmatch(word)) for word in words)
    if names_an_identifier(column.name) or codes > max(len(words) / 2, 2):
        column.note(f"stays text, because it has codes such as {column.quote(words[0])}")
        return True
    raise column.error(
        f"holds numbers, but also {column.quote(words[0])}",
        f"Mend the cell, pass missing=[{words[0][:50]!r}] if it means missing, "
        f"or leave the row out with skip=[{column.line_of(words[0])}]",
    )


def _take_off_unit(column: Column) -> tuple[list[str], str]:
    """Return the bare numbers and their one unit. Only a currency may be left off some cells."""
    parts = [part for text in column.written if (part := numbers.undress(text))]
    units = {unit for digits, unit in parts if unit or digits != "0"}
    if column.is_stored.any():
        units.add("")
    if any(map(numbers.is_currency, units)):
        units.discard("")
    if len(units) > 1:
        unit = max(units)
        example = next(t for t, part in zip(column.written, parts, strict=True) if part[1] == unit)
        others = ", ".join(sorted(other or "bare numbers" for other in units - {unit}))
        raise column.error(
            f"mixes units: it has {column.quote(example)}, and also {others}",
            "Write every value in one unit",
        )
    return [digits for digits, _ in parts], max(units, default="")


def _has_digit_labels(column: Column) -> bool:
    joined = "\n".join(["", *column.written, ""])
    label = None if "." in joined or "," in joined else _DIGIT_LABEL.search(joined)
    if label:
        column.note(f"stays text, because a number would change {column.quote(label[1])}")
    return bool(label)
