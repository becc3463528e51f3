"""From the bytes of a text file to rows of cells: for tables, rosters and LMS sheets alike."""

import codecs
import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

MAX_BYTES = 500_000_000
SAMPLE_ROWS = 200
"""How many rows are looked at to find the separator and the header."""

SEPARATORS = "\t;|,"
"""In order of preference: a comma is the likeliest to be part of a value."""
SPACES, TABS = " ", "\t+"
"""Separators that stand for a run: of spaces and tabs, or of tabs alone."""

PADDING = " \t\r\n\0\x1a\u00a0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
"""Characters that show nothing."""

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_OTHER_FORMAT = re.compile(r'\s*(<(\?xml|!doctype|html|table)|\{\s*"|\[\s*[\[{]|%PDF)', re.I)

# It logs a warning about bytes that it cannot decode, where `decode` raises an error.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class JoinedRowsError(ValueError):
    """A quoted cell holds what look like whole rows."""


@dataclass
class Rows:
    """A file's records that are not empty, untrimmed, and the line on which each starts."""

    rows: list[list[str]]
    lines: list[int]
    separator: str
    encoding: str


def read_rows(path: Path) -> Rows:
    """Split a CSV or TSV file into cells, with no search for a header and no types."""
    try:
        text, encoding = decode(read_bytes(path))
        text, separator = find_separator(text)
        return Rows(*split(text, separator), separator, encoding)
    except ValueError as error:
        raise ValueError(f"Cannot read {path.name}. {error}") from None


def read_bytes(path: Path) -> bytes:
    """Return a file's bytes, or raise ValueError if it is unreadable or too large."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"It is larger than {MAX_BYTES:,} bytes, which is the limit.")
        return path.read_bytes()
    except OSError as error:
        raise ValueError(f"{error.strerror}: {path.absolute()}") from None


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, without a byte-order mark, and the codec that writes it back with one.

    Beautiful Soup decides the encoding, and consults cchardet if the bytes are not Unicode.
    Python's codecs write the mark of UTF-16 and UTF-32 in this machine's byte order.
    """
    if encoding is None and data:
        found = UnicodeDammit(data, user_encodings=["utf-8"])
        text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
        has_mark = found.detector.sniffed_encoding is not None
        if (text and found.contains_replacement_characters) or "\0" in text.rstrip("\0"):
            raise ValueError(
                "It is not text in a usual encoding: it holds NUL or other stray bytes. Unpack it "
                "if it is compressed. If it is a table, save it as CSV UTF-8."
            )
    else:
        encoding = encoding or "utf-8"
        try:
            text = data.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise ValueError(f"It cannot be read with encoding={encoding!r}: {error}.") from None
        has_mark = text.startswith("\ufeff")
    name = codecs.lookup(encoding).name.replace("ascii", "utf-8")
    if has_mark:
        name = "utf-8-sig" if name == "utf-8" else name.removesuffix("-le").removesuffix("-be")
    return text.removeprefix("\ufeff"), name


def find_separator(text: str) -> tuple[str, str]:
    """Return the text with any ``sep=`` line emptied, and its separator; a comma if it has none.

    The separator is the one that gives many rows of one width, starting soonest. Decimal
    commas and lists inside cells also give even rows, but not in the header.
    """
    if _OTHER_FORMAT.match(text):
        raise ValueError("It holds HTML, XML, JSON or PDF. Save the table as CSV.")
    if declared := _SEP_LINE.match(text):
        return text[declared.end() :], declared[1]
    lines = first_lines(text)
    even = {separator: even_rows(lines, separator) for separator in SEPARATORS}
    most = max(map(len, even.values()))
    rivals = [separator for separator in SEPARATORS if 2 * len(even[separator]) > most]
    return text, min(rivals, key=lambda separator: _start_of_run(even[separator]), default=",")


def first_lines(text: str) -> list[str]:
    """Return the first lines that are not empty, less a short opening block such as a title."""
    head = islice(io.StringIO(text[: csv.field_size_limit()], newline=""), SAMPLE_ROWS)
    blocks = [list(block) for is_empty, block in groupby(head, str.isspace) if not is_empty]
    has_title = len(blocks) > 1 and len(blocks[0]) < len(blocks[1])
    return [line for block in blocks[has_title:] for line in block]


def even_rows(lines: list[str], separator: str) -> set[int]:
    """Return the rows that split into the commonest number of cells, if that is two or more."""
    widths = [len(row) for row in _reader(lines, separator, skipinitialspace=True)]
    counts = Counter(width for width in widths if width > 1)
    usual = max(counts, key=lambda width: (counts[width], width), default=0)
    return {index for index, width in enumerate(widths) if width == usual}


def _start_of_run(rows: set[int]) -> int:
    return min((row for row in rows if row + 1 in rows), default=min(rows))


def split(
    text: str, separator: str, *, trust_quotes: bool = False
) -> tuple[list[list[str]], list[int]]:
    """Return the records that are not empty, and the line on which each starts."""
    lines = io.StringIO(_close_up_quotes(text, separator), newline="")
    reader = _reader(lines, separator, strict=True, skipinitialspace=separator == SPACES)
    rows, starts, line = [], [], 1
    try:
        for row in reader:
            if reader.line_num > line and not trust_quotes:
                refuse_joined_rows(row, line, separator[0])
            if row and (row[0].strip(PADDING) or "".join(row).strip(PADDING)):
                rows.append(row)
                starts.append(line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} cannot be split into cells ({error}). A quotation mark there may be "
            "unclosed, or followed by more text. Inside a quoted cell, write it twice."
        ) from None
    return rows, starts


def _reader(lines: Iterable[str], separator: str, **dialect: Any) -> Any:
    if separator == SPACES:
        lines = (line.strip().replace("\t", " ") for line in lines)
    elif separator == TABS:
        lines = (re.sub(r"\t[\t ]*", "\t", line.strip()) for line in lines)
    return csv.reader(lines, delimiter=separator[0], **dialect)


def _close_up_quotes(text: str, separator: str) -> str:
    """Remove the spaces around quoted cells, which the csv module would refuse or keep."""
    if separator == SPACES or ('" ' not in text and ' "' not in text):
        return text
    cell_start = rf"(?<![^\r\n{re.escape(separator[0])}])"
    return re.sub(cell_start + r' *+("[^"]*+(?:""[^"]*+)*+") *', r"\1", text)


def refuse_joined_rows(row: list[str], line: int, separator: str) -> None:
    """Refuse a cell that only spans lines because two stray quotation marks paired up."""
    pieces = separator.join(row).splitlines()
    if len(row) > 2 and all(piece.count(separator) == len(row) - 1 for piece in pieces):
        raise JoinedRowsError(
            f"A quotation mark on line {line} joins {len(pieces)} lines that each look like a "
            "row. Remove it."
        )
