"""A file's records, before anything is known about headers or types."""

import copy
import csv
import io
import warnings
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kmeans_lessons.data import delimited
from kmeans_lessons.data.delimited import SAMPLE_ROWS, SPACES
from kmeans_lessons.data.reading.cells import SURE_GAPS, Cell, is_number, shorten, text_of

MAX_CELLS = 25_000_000
MAX_COLUMNS = 16_384
_SAMPLE_CELLS = 20_000
_BLOCK = 1 << 18
"""How many bytes are scanned at a time, so that the scan stays in the processor's cache."""
_QUOTE, _NEWLINE, _RETURN, _ZERO = b'"\n\r0'


class Grid:
    """The records that are not empty. ``separator`` is None for a workbook.

    ``records`` holds the positions, among all the file's records, of those in this grid.
    """

    def __init__(self, rows: Sequence[Sequence[Cell]], lines: Any, separator: str | None) -> None:
        self._rows, self._lines, self.separator = rows, np.asarray(lines), separator
        self._widths = np.fromiter(map(len, rows), dtype=int, count=len(rows))
        self.records = np.arange(len(rows))

    def __len__(self) -> int:
        return len(self.records)

    def take(self, which: Any) -> Self:
        """Return a grid of some of these records, chosen by a slice, a mask or positions."""
        part = copy.copy(self)
        part.records = self.records[which]
        return part

    @property
    def lines(self) -> NDArray[np.int_]:
        """Each record's line in the file, or its row in the sheet, counted from 1."""
        return self._lines[self.records]

    @property
    def widths(self) -> NDArray[np.int_]:
        """Each record's number of cells."""
        return self._widths[self.records]

    def line(self, index: int) -> int:
        """Return the line of one record."""
        return int(self._lines[self.records[index]])

    def texts(self, index: int) -> list[str]:
        """Return the cells of one record as trimmed text."""
        return list(map(text_of, self._row(self.records[index])))

    def sample(self) -> list[list[str]]:
        """Return the texts of the first records: fewer, if they are very wide."""
        widest = self.take(slice(SAMPLE_ROWS)).widths.max()
        count = min(len(self), SAMPLE_ROWS, max(_SAMPLE_CELLS // widest, 20))
        return [self.texts(index) for index in range(count)]

    def quote(self, index: int) -> str:
        """Name a record for a message, such as ``line 3 ('Source: survey')``."""
        content = ", ".join(filter(None, self.texts(index)))
        return f"line {self.line(index)} ({shorten(content)})"

    def follows_gap(self, index: int) -> bool:
        """Say whether an empty line comes just before this record."""
        if not 0 < index < len(self):
            return False
        record = self.records[index]
        above = "".join(map(str, self._row(record - 1)))
        breaks = above.count("\n") if self.separator else 0
        return not text_of(above) or self.line(index) > int(self._lines[record - 1]) + breaks + 1

    def copies_of(self, other: Self) -> list[int]:
        """Return the positions of the records that repeat the first of ``other``."""
        texts = other.texts(0)
        return [index for index in self._like(other.records[0]) if self.texts(index) == texts]

    def columns(
        self, positions: Sequence[int], plain: Collection[int] = (), mark: str = "."
    ) -> dict[int, NDArray[Any]]:
        """Return columns as arrays of cells, with "" where a record is short.

        Those in ``plain`` may come as arrays of numbers, if every cell is a bare number with
        the decimal ``mark``, or one of `SURE_GAPS`.
        """
        cells = np.full((len(self), max(self.widths.max(), max(positions) + 1)), "", dtype=object)
        for index, record in enumerate(self.records.tolist()):
            cells[index, : len(self._rows[record])] = self._rows[record]
        return {position: cells[:, position] for position in positions}

    def _row(self, record: int) -> Sequence[Cell]:
        return self._rows[record]

    def _like(self, record: int) -> list[int]:
        """Return the positions of the records that end as this one does."""
        ending = self._rows[record][1:]
        rows = (self._rows[other] for other in self.records.tolist())
        return [index for index, row in enumerate(rows) if row[1:] == ending]


class PlainGrid(Grid):
    """A CSV file kept as UTF-8 bytes, with the place where each record starts and ends.

    No cell becomes a Python object unless it is asked for. ``quotes`` are the places of the
    quotation marks, which must pair up around whole cells.
    """

    separator: str

    def __init__(self, data: bytes, separator: str, quotes: NDArray[np.int_]) -> None:
        self._data, self._bytes, self.separator = data, np.frombuffer(data, np.uint8), separator
        self._quotes = quotes
        breaks = _places(self._bytes, lambda block: block == _NEWLINE)
        unquoted = np.flatnonzero(quotes.searchsorted(breaks) & 1 == 0)
        self._lines = np.append(1, unquoted + 2)
        self._starts = np.append(0, breaks[unquoted] + 1)
        self._ends = np.append(breaks[unquoted], len(data))
        self._ends -= self._bytes[self._ends - 1] == _RETURN
        self._widths = np.diff(self._separators_before(np.append(self._starts, len(data)))) + 1
        check_size(int(self._widths.sum()) - 1)
        # A letter or digit at either end shows at once that a record is not empty.
        is_solid = np.array([bytes([code]).isalnum() for code in range(256)])
        is_filled = is_solid.take(self._bytes.take(self._ends - 1, mode="clip"))
        for offset in (0, 1):
            unsure = np.flatnonzero(~is_filled)
            is_filled[unsure] = is_solid[
                self._bytes.take(self._starts[unsure] + offset, mode="clip")
            ]
        is_filled &= self._ends > self._starts
        for record in np.flatnonzero(~is_filled).tolist():
            is_filled[record] = bool(text_of("".join(self._row(record))))
        self.records = np.flatnonzero(is_filled)

    @classmethod
    def of(cls, data: bytes, separator: str) -> Self | None:
        """Return the grid, or None if it takes the csv module to tell where the cells end."""
        if separator == SPACES and b'"' not in data:
            data = b"\n".join(b" ".join(line.split()) for line in data.splitlines())
        elif separator not in [*delimited.SEPARATORS]:
            return None
        if not data or b"\0" in data:
            return None
        codes = np.frombuffer(data, np.uint8)
        if b"\r" in data and len(
            _places(codes, lambda block: (block[:-1] == _RETURN) & (block[1:] != _NEWLINE), 1)
        ):
            return None
        quotes = _places(codes if b'"' in data else codes[:1], lambda block: block == _QUOTE)
        outside = codes.take(np.append(quotes[::2] - 1, quotes[1::2] + 1), mode="clip")
        if len(quotes) % 2 or not np.isin(outside, [*b'"\r\n', ord(separator)]).all():
            return None
        return cls(data, separator, quotes)

    def refuse_joined_rows(self) -> None:
        """Check each record of several lines, as `delimited.split` does."""
        last_lines = np.append(self._lines[1:], self._lines[-1] + 2)
        for record in np.flatnonzero(last_lines - self._lines > 1).tolist():
            if b"\n" in self._text(record):
                delimited.refuse_joined_rows(self._row(record), self._lines[record], self.separator)

    def columns(
        self, positions: Sequence[int], plain: Collection[int] = (), mark: str = "."
    ) -> dict[int, NDArray[Any]]:
        """Read the columns with pandas' C parser."""
        width = max(self.widths.max(), max(positions) + 1)
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table = pd.read_csv(
                self._stream(width),
                sep=self.separator,
                decimal=mark,
                header=0 if self._is_broken(width) else None,
                names=range(width),
                nrows=len(self),
                usecols=list(positions) if len(positions) < width else None,
                dtype={position: object for position in positions if position not in plain},
                na_values=dict.fromkeys(plain, SURE_GAPS),
                keep_default_na=False,
                skip_blank_lines=False,
            )
        found = {position: table[position].to_numpy() for position in positions}
        for array in found.values():
            array.setflags(write=True)
        failed = [position for position in plain if found[position].dtype.kind not in "if"]
        return found | self.columns(failed) if failed else found

    def _is_broken(self, width: int) -> bool:
        """Say whether the records are other than one run of full rows."""
        return self.records[-1] - self.records[0] >= len(self) or self.widths.min() < width

    def _stream(self, width: int) -> io.BytesIO:
        if not self._is_broken(width):
            stream = io.BytesIO(self._data)
            stream.seek(self._starts[self.records[0]])
            return stream
        cuts = np.flatnonzero(np.diff(self.records) > 1)
        starts = self._starts[self.records[np.append(0, cuts + 1)]].tolist()
        ends = self._ends[self.records[np.append(cuts, -1)]].tolist()
        runs = (self._data[start:end] for start, end in zip(starts, ends, strict=True))
        # A full first line tells pandas how far to pad the short ones.
        return io.BytesIO(b"\n".join([self.separator.join("x" * width).encode(), *runs]))

    def may_hold_labels(self, position: int, largest: float) -> bool:
        """Say whether a column of whole numbers may have one such as 007 or +447700900123."""
        return position in self._zero_led or (largest >= 1e8 and b"+" in self._data)

    @cached_property
    def _zero_led(self) -> set[int]:
        """The columns in which a number starts with a needless 0."""
        separator = ord(self.separator)

        def test(block: NDArray[np.uint8]) -> NDArray[np.bool_]:
            opens = (block[:-2] <= _QUOTE) | (block[:-2] == separator)
            return opens & (block[1:-1] == _ZERO) & (block[2:] - _ZERO < 10)

        first, last = self._starts[self.records[0]], self._ends[self.records[-1]]
        places = _places(self._bytes[max(first - 1, 0) : last], test, 2) + max(first, 1)
        if first == 0 and self._data[:1] == b"0":
            places = np.append(0, places)
        starts = self._starts[self._starts.searchsorted(places, side="right") - 1]
        return set(np.unique(self._separators_before(places) - self._separators_before(starts)))

    def _separators_before(self, places: NDArray[np.int_]) -> NDArray[np.int_]:
        """Count the separators outside quotation marks, before each place or its quoted cell."""
        words, totals, quoted = self._separator_bits
        if not len(self._quotes):
            return _rank(words, totals, places)
        opened = self._quotes.searchsorted(places)
        places = np.where(opened & 1, self._quotes[opened - 1], places)
        return _rank(words, totals, places) - quoted[opened // 2]

    @cached_property
    def _separator_bits(self) -> tuple[NDArray[np.uint64], NDArray[np.int_], NDArray[np.int_]]:
        """A bit for each byte, set at a separator; their running count; that of the quoted ones."""
        blocks = (self._bytes[at : at + _BLOCK] for at in range(0, len(self._data), _BLOCK))
        bits = [np.packbits(block == ord(self.separator), bitorder="little") for block in blocks]
        padding = np.zeros(8 + -sum(map(len, bits)) % 8, np.uint8)
        words = np.concatenate([*bits, padding]).view("<u8")
        totals = np.bitwise_count(words).cumsum(dtype=int)
        at_quotes = _rank(words, totals, self._quotes)
        return words, totals, np.append(0, (at_quotes[1::2] - at_quotes[::2]).cumsum())

    def _text(self, record: int) -> bytes:
        return self._data[self._starts[record] : self._ends[record]]

    def _row(self, record: int) -> list[str]:
        try:
            return next(csv.reader([self._text(record).decode()], delimiter=self.separator))
        except csv.Error as error:
            raise ValueError(f"Line {self._lines[record]} has too long a cell: {error}.") from None

    def _like(self, record: int) -> list[int]:
        alike, ends = np.arange(len(self)), self._ends[self.records]
        for back, code in enumerate(self._text(record)[::-1][:100], start=1):
            alike = alike[self._bytes.take(ends[alike] - back, mode="clip") == code]
        return alike.tolist()


def _places(
    codes: NDArray[np.uint8], test: Callable[[Any], NDArray[np.bool_]], ahead: int = 0
) -> NDArray[np.int_]:
    """Return where a test of the bytes holds. It may look so many bytes ``ahead``."""
    starts = range(0, len(codes), _BLOCK)
    return np.concatenate(
        [at + np.flatnonzero(test(codes[at : at + _BLOCK + ahead])) for at in starts]
    )


def _rank(words: NDArray[np.uint64], totals: NDArray[np.int_], places: NDArray[np.int_]) -> Any:
    """Count the set bits before each place."""
    word = places >> 6
    return totals.take(word) - np.bitwise_count(words.take(word) >> (places & 63).astype("u8"))


def read_text(text: str, utf8: bytes | None, separator: str | None, trust_quotes: bool) -> Grid:
    """Return the grid of a text file. ``utf8`` is the text's bytes, if they are at hand."""
    body, found = delimited.find_separator(text)
    separator = separator or (SPACES if _is_spaced(body, found) else found)
    try:
        if grid := PlainGrid.of(utf8 if utf8 and body is text else body.encode(), separator):
            if not trust_quotes:
                grid.refuse_joined_rows()
            return grid
        if separator != SPACES:
            check_size(body.count(separator[0]) + (body.count("\n") or body.count("\r")))
        return Grid(*delimited.split(body, separator, trust_quotes=trust_quotes), separator)
    except delimited.JoinedRowsError as error:
        raise ValueError(f"{error} If they are one row, pass keep_all=True.") from None


def _is_spaced(text: str, separator: str) -> bool:
    """Say whether most lines lack ``separator``, and are numbers and words between spaces."""
    lines = delimited.first_lines(text)
    if 2 * len(delimited.even_rows(lines, separator)) >= len(lines):
        return False
    split = [line.split() for line in lines if not is_number(line.strip())]
    spaced = sum(len(words) > 1 and any(map(is_number, words)) for words in split)
    return 2 * spaced > len(lines) and 2 * len(delimited.even_rows(lines, SPACES)) > len(lines)


def check_size(cells: int, columns: int = 1) -> None:
    """Refuse a table past the limits."""
    if cells > MAX_CELLS or columns > MAX_COLUMNS:
        size = f"{cells:,} cells" if cells > MAX_CELLS else f"{columns:,} columns"
        raise ValueError(
            f"It has {size}. The limits are {MAX_CELLS:,} cells and {MAX_COLUMNS:,} columns. "
            "Save the part that you need as a file of its own."
        )
