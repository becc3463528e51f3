"""Giving every column its type: numbers, true and false, or text."""

import re
import unicodedata
from collections.abc import Collection
from functools import cached_property
from itertools import filterfalse, repeat
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kmeans_lessons.data.delimited import PADDING
from kmeans_lessons.data.reading.cells import (
    CURRENCY,
    GAPS,
    MARKS,
    SURE_GAPS,
    Cell,
    is_number,
    marks_that_fit,
    readings,
    shorten,
    split_unit,
    text_of,
    to_floats,
)
from kmeans_lessons.data.reading.grid import Grid, PlainGrid

# Digits that a number would lose: a leading zero, a dialling code, more than a float holds.
_DIGIT_LABEL = re.compile(r"\n(0\d+|\+\d{10,}|-?\d{16,})(?=\n)")
_CODE = re.compile(r"[A-Z][A-Z./ -]*\d[\w./ -]*|\d{4,}[A-Z]{1,2}")
_NAMES_A_CODE = re.compile(r"((^|[\W_])(?i:id|code|key|no|nr|ref|zip|ticket)|[a-z](ID|Id|No))\.?$")
_FLAGGED = re.compile(r"(.*?[\d:%)])(?: ?([*†‡]+|\(\w\))| ([a-z]{1,3}))")
_TWO_CAPITALS = re.compile(r"[A-Z]{2}")
_TRUTH = {"true": True, "false": False}
_SAMPLE = 200
_TOP_ROWS = 60


def type_columns(
    grid: Grid,
    names: dict[int, str],
    notes: list[str],
    *,
    decimal: str | None,
    text: Collection[str],
    missing: Collection[str],
    flags: Collection[str],
) -> tuple[pd.DataFrame, list["Column"]]:
    """Return the table, and the columns that the C parser did not settle.

    The C parser reads the columns that start with bare numbers. Any other, and any in which it
    could have missed something, becomes a `Column`, which looks at each different cell.
    """
    if unknown := [name for name in text if name not in names.values()]:
        raise ValueError(f"text= names {unknown}, but the columns are {list(names.values())}.")
    fits = _marks_at_the_top(grid, [p for p, name in names.items() if name not in text])
    parser_mark = decimal or _one_mark(fits.values()) or "."
    plain = [position for position, marks in fits.items() if parser_mark in marks]
    arrays = grid.columns(list(names), plain if grid.separator != parser_mark else [], parser_mark)
    parsed = {p: array for p, array in arrays.items() if array.dtype != object}

    def examine(cells: dict[int, NDArray[Any]]) -> dict[int, Column]:
        return {p: Column(names[p], cells[p], grid, notes, missing, flags) for p in cells}

    columns = examine({p: array for p, array in arrays.items() if p not in parsed})
    _refuse_flags([column for column in columns.values() if column.name not in text])

    def shown_mark() -> str | None:
        written = [column.marks for column in columns.values() if column.name not in text]
        return decimal or _one_mark([*written, *(fits[p] for p in parsed)])

    has_commas_between = grid.separator == "," and len(names) > 1
    is_settled = (shown_mark() or ("." if has_commas_between else None)) == parser_mark
    if unsure := [p for p in parsed if not _is_sure(grid, p, parsed[p], fits[p], is_settled)]:
        columns |= examine(grid.columns(unsure))
        parsed = {p: array for p, array in parsed.items() if p not in columns}
    mark = shown_mark()
    gaps = {gap for c in columns.values() if c.name not in text and c.marks for gap in c.gaps}
    table: dict[str, Any] = {}
    for position, name in names.items():
        if position in parsed:
            table[name] = _finish(parsed[position], missing)
        elif name in text:
            table[name] = columns[position].to_verbatim()
        elif columns[position].marks:
            table[name] = columns[position].to_numbers(mark, decimal, has_commas_between)
        else:
            table[name] = columns[position].to_text(gaps)
    return pd.DataFrame(table, copy=False), list(columns.values())


def _marks_at_the_top(grid: Grid, positions: list[int]) -> dict[int, list[str]]:
    rows = grid.take(slice(_TOP_ROWS)).sample()
    return {
        p: marks_that_fit([row[p] for row in rows if p < len(row) and row[p] not in SURE_GAPS])
        for p in positions
    }


def _one_mark(fits: Collection[list[str]]) -> str | None:
    """Return the decimal mark that columns show, unless none does or they disagree."""
    shown = {marks[0] for marks in fits if len(marks) == 1}
    return shown.pop() if len(shown) == 1 else None


def _is_sure(
    grid: Grid, position: int, values: NDArray[Any], marks: list[str], is_settled: bool
) -> bool:
    """Say whether parsed numbers cannot have been labels (007) or grouped thousands (1.234)."""
    if len(marks) == 1:
        return True
    if values.dtype.kind == "f" and not is_settled:
        return False
    if values.dtype.kind == "f" and (values != values.round())[np.isfinite(values)].any():
        return True
    largest = float(np.fmax.reduce(np.abs(values)))
    is_exact = isinstance(grid, PlainGrid) and not grid.may_hold_labels(position, largest)
    return is_exact and not largest >= 1e15


def _finish(values: NDArray[Any], missing: Collection[str], scale: int = 1) -> NDArray[Any]:
    """Blank the numbers that stand for "missing". Give integers if all are present and whole."""
    if gap_numbers := [value for spelling in missing for value in readings(spelling)[:1]]:
        values = np.where(np.isin(values, gap_numbers), np.nan, values)
    if scale != 1:
        return values / scale
    is_whole = values.dtype.kind == "f" and values[0].is_integer()
    is_whole = is_whole and (np.abs(values) < 2**53).all() and (values == values.round()).all()
    return values.astype(np.int64) if is_whole else values


def _refuse_flags(columns: list["Column"]) -> None:
    """Ask about letters after numbers: 3.9 p may be provisional, and 3.9 k may be 3,900."""
    flagged = [(column, found) for column in columns if (found := column.flagged())]
    if flagged:
        column, found = flagged[0]
        flags = sorted({flag for _, found in flagged for flag in found})
        raise column.error(
            f"has a mark after a number, in {column.quote(next(iter(found.values())))}",
            f"If such marks only flag the values, pass flags={flags} to keep the numbers",
        )


class Column:
    """A column's different cells, trimmed, and sorted into gaps, stored numbers and written text.

    Row ``i`` holds ``values[codes[i]]``.
    """

    def __init__(
        self,
        name: str,
        cells: NDArray[np.object_],
        grid: Grid,
        notes: list[str],
        missing: Collection[str],
        flags: Collection[str],
    ) -> None:
        self.name, self.grid, self.notes, self.missing, self.unit = name, grid, notes, missing, ""
        self.codes, distinct = pd.factorize(cells)
        self.values = distinct.tolist()
        if grid.separator is None:
            self.values = [v.strip(PADDING) if isinstance(v, str) else v for v in self.values]
        else:
            self.values = list(map(str.strip, self.values, repeat(PADDING)))
        if flags:
            self.values = [_without_flag(value, flags) for value in self.values]
        self.gaps = {*GAPS, *missing}.intersection(self.values)
        others = [*filterfalse(self.gaps.__contains__, self.values)] if self.gaps else self.values
        self.written: list[Any] = others
        if grid.separator is None:
            self.written = [value for value in others if isinstance(value, str)]
        self.has_stored = len(self.written) < len(others)
        self.digits: list[str] = self.written

    def where(self, wanted: Collection[Cell]) -> NDArray[np.bool_]:
        """Mark the rows that hold one of these values."""
        return np.array([value in wanted for value in self.values])[self.codes]

    def line_of(self, value: Cell) -> int:
        """Return the first line on which a value appears."""
        return self.grid.line(int(self.where({value}).argmax()))

    def quote(self, value: Cell) -> str:
        """Name a value for a message, such as ``'12kg' on line 7``."""
        return f"{shorten(text_of(value))} on line {self.line_of(value)}"

    def note(self, fact: str) -> None:
        """Record something that the user should know about this column."""
        self.notes.append(f"Column {self.name!r} {fact}.")

    def error(self, problem: str, remedy: str) -> ValueError:
        """Make the error for a column that cannot be typed without guessing."""
        return ValueError(
            f"Column {self.name!r} {problem}. {remedy}. "
            f"To keep the column as it is written, pass text=[{self.name!r}]."
        )

    @cached_property
    def _words(self) -> list[str]:
        """The written cells that are no numbers."""
        sample = self.written[:: len(self.written) // _SAMPLE + 1]
        if not self.has_stored and not any(map(is_number, sample)):
            return self.written
        return [] if marks_that_fit(self.written) else [*filterfalse(is_number, self.written)]

    def flagged(self) -> dict[str, str]:
        """If every word is a flagged number, among bare ones, return a cell for each flag."""
        if len(self._words) == len(self.written) and not self.has_stored:
            return {}
        found: dict[str, str] = {}
        for word in self._words:
            if not (flag := _split_flag(word)[1]):
                return {}
            found.setdefault(flag, word)
        return found

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks under which the column is numbers: none, if it is text."""
        if self._words:
            self._refuse_stray_words()
            return []
        joined = "\n".join(["", *self.written, ""])
        if "." not in joined and "," not in joined and (label := _DIGIT_LABEL.search(joined)):
            self.note(f"stays text, because a number would change {self.quote(label[1])}")
            return []
        marks = marks_that_fit(self.digits) or marks_that_fit(self._take_off_unit())
        if not marks:
            misfits = " and ".join(map(self._first_misfit, MARKS))
            raise self.error(f"mixes decimal marks, in {misfits}", "Use one mark throughout")
        return marks

    def _refuse_stray_words(self) -> None:
        """Ask about a few words among numbers. Where words rule, the column is text."""
        words = self._words
        if len(words) == len(self.written) and not self.has_stored:
            if all(_split_flag(word)[1] for word in words):
                flags = sorted({_split_flag(word)[1] for word in words})
                self.note(f"stays text. To keep only its numbers, pass flags={flags}")
            return
        is_word = self.where(set(words))
        figures = len(self.codes) - is_word.sum() - self.where(self.gaps).sum()
        different = len({*self.values} - self.gaps) - len(words)
        if figures <= is_word.sum() and different <= len(words):
            return
        codes = sum(bool(_CODE.fullmatch(word)) for word in words)
        if codes > max(len(words) / 2, 2) or _NAMES_A_CODE.search(self.name):
            self.note(f"stays text, because it has codes such as {self.quote(words[0])}")
            return
        raise self.error(
            f"holds numbers, but also {self.quote(words[0])}",
            f"Mend the cell, pass missing={[word[:50] for word in words[:40]]} if that means "
            f"missing, or leave the row out with skip=[{self.line_of(words[0])}]",
        )

    def _take_off_unit(self) -> list[str]:
        """Find the bare numbers and their one unit. Only a currency may be left off some cells."""
        parts = [part for text in self.written if (part := split_unit(text))]
        units = {unit for digits, unit in parts if unit or digits != "0"}
        if self.has_stored:
            units.add("")
        if any(re.fullmatch(CURRENCY, unit) for unit in units):
            units.discard("")
        self.digits, self.unit = [digits for digits, _ in parts], max(units, default="")
        if len(units) > 1:
            example = self.written[[unit for _, unit in parts].index(self.unit)]
            others = ", ".join(sorted(unit or "bare numbers" for unit in units - {self.unit}))
            raise self.error(
                f"mixes units: it has {self.quote(example)}, and also {others}",
                "Write every value in one unit",
            )
        return self.digits

    def _first_misfit(self, mark: str) -> str:
        index = next(i for i, text in enumerate(self.digits) if mark not in marks_that_fit([text]))
        return self.quote(self.written[index])

    def to_numbers(
        self, file_mark: str | None, decimal: str | None, has_commas_between: bool
    ) -> NDArray[Any]:
        """Return the values. The other columns settle those such as 1.234, or they are refused."""
        if decimal and decimal not in self.marks:
            misfit = self._first_misfit(decimal)
            raise self.error(f"has {misfit}, which does not fit {decimal=}", "Mend the cell")
        mark = self.marks[0] if len(self.marks) == 1 else file_mark
        unsettled = "," if has_commas_between else ".,"
        for written, digits in zip(self.written, self.digits, strict=True) if not mark else ():
            if any(sign in digits for sign in unsettled):
                point, comma = readings(digits)
                raise ValueError(
                    f"In column {self.name!r}, {self.quote(written)} could be {point:g} or "
                    f"{comma:g}: the mark may be decimal, or group thousands. "
                    "Pass decimal='.' for the first, or decimal=',' for the second."
                )
        values = np.array([np.nan if isinstance(v, str) else v for v in self.values])
        is_written = [isinstance(v, str) and v not in self.gaps for v in self.values]
        values[is_written] = to_floats(self.digits, mark or ".")
        if self.unit:
            is_share = self.unit == "%"
            self.note(
                "is in per cent, so 15% is read as 0.15" if is_share else f"is in {self.unit}"
            )
        return _finish(values[self.codes], self.missing, 100 if self.unit == "%" else 1)

    def to_verbatim(self) -> pd.Series:
        """Return the column as it is written, with only its empty cells missing."""
        return self._spread([text_of(value) or np.nan for value in self.values])

    def to_text(self, gaps_among_numbers: set[Any]) -> pd.Series:
        """Return the column as text, or as booleans if each value is true or false."""
        gaps = (self.gaps & (SURE_GAPS | gaps_among_numbers)) - self._real_values()
        gaps |= self.gaps.intersection(self.missing)
        texts: list[Any] = self.values
        if self.has_stored or not "".join(texts).isascii():
            # macOS splits accents off, and web pages have spaces that do not break.
            texts = [unicodedata.normalize("NFC", text_of(v)).replace("\xa0", " ") for v in texts]
        if all(text in gaps or text.lower() in _TRUTH for text in texts):
            truths = self._spread([_TRUTH.get(text.lower()) for text in texts])
            return truths.astype("boolean" if gaps else bool)
        return self._spread([np.nan if text in gaps else text for text in texts] if gaps else texts)

    def _spread(self, values: list[Any]) -> pd.Series:
        return pd.Series(pd.Series(values).array.take(self.codes), copy=False)

    def _real_values(self) -> set[str]:
        """Return the usual spellings of "missing" that mean something else in this column."""
        if "-" in self.gaps and "+" in self.written:
            return {"-", "--"}
        if "NA" not in self.gaps or "NA" in self.missing:
            return set()
        if not self.written or not all(map(_TWO_CAPITALS.fullmatch, self.written)):
            return set()
        if len(self.values) < len(self.codes):
            raise self.error(
                f"holds two-letter codes, so {self.quote('NA')} could be a code (Namibia, "
                "North America) or a missing value",
                "Pass missing=['NA'] if it means missing",
            )
        self.note(f"has one code for each row, so {self.quote('NA')} is kept as a code")
        return {"NA"}


def _split_flag(text: str) -> tuple[str, str]:
    """Split ``3.9 p`` into the number and its flag. Any other text has the flag ""."""
    parts = _FLAGGED.fullmatch(text)
    if parts and (parts[1] in GAPS or is_number(parts[1])):
        return parts[1], parts[2] or parts[3]
    return text, ""


def _without_flag(cell: Cell, flags: Collection[str]) -> Cell:
    if not isinstance(cell, str):
        return cell
    bare = (cell.removesuffix(flag).rstrip() for flag in flags if cell.endswith(flag))
    return next((text for text in bare if text and (text in GAPS or is_number(text))), cell)
