"""From the bytes of a CSV or TSV file to a grid."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, islice
from typing import Any

import chardet

from kmeans_lessons.data.reading.cells import PADDING
from kmeans_lessons.data.reading.grid import MAX_BYTES, MAX_CELLS, SAMPLE_ROWS, Grid, shorten
from kmeans_lessons.data.reading.numbers import is_number
from kmeans_lessons.data.reading.options import Options

SEPARATORS = "\t;|,"
"""In order of preference: a comma is the likeliest to be part of a value."""

# A table holds too few words for a free choice among all code pages to come out right.
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_CODE_PAGES = ["cp1252", "cp1251", "cp932", "gb18030", "cp949"]

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_OTHER_FORMAT = re.compile(r'\s*(<(\?xml|!doctype|html|table)|\{\s*"|\[\s*[\[{]|%PDF)', re.I)


def read_delimited(data: bytes, options: Options) -> Grid:
    """Decode a text file and split it into cells."""
    text = _decode(data, options.encoding).removeprefix("\ufeff")
    if _OTHER_FORMAT.match(text):
        raise ValueError("It holds HTML, XML, JSON or PDF. Save the table as CSV or xlsx.")
    separator = options.separator
    if declared := _SEP_LINE.match(text):
        separator, text = separator or declared[1], text[declared.end() :]
    separator = separator or _find_separator(text)
    if text.count(separator) + (text.count("\n") or text.count("\r")) > MAX_CELLS:
        raise ValueError(f"It has over {MAX_CELLS:,} cells, which is the limit.")
    return _split(_close_up_quotes(text, separator), separator, options)


def _decode(data: bytes, given: str | None) -> str:
    encoding = given or chardet.detect(
        data, max_bytes=MAX_BYTES, include_encodings=_UNICODE + _CODE_PAGES, no_match_encoding=None
    ).get("encoding")
    if encoding is None:
        raise ValueError(
            "It is neither a workbook nor text in a usual encoding. Unpack it if it is "
            "compressed. If it is text, name its encoding, such as encoding='utf-8'."
        )
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"It cannot be read with encoding={encoding!r}: {error}.") from None
    if not given and not encoding.lower().startswith(("utf", "ascii")):
        example = "".join(re.findall(r"[A-Za-z]{0,12}[^\0-\x7f]+[A-Za-z]*", text)[:1])
        warnings.warn(
            f"The file does not state its encoding. Read as {encoding}, it holds "
            f"{shorten(example)}. If that is wrong, pass another, such as encoding='cp1250'.",
            UnicodeWarning,
            stacklevel=1,
        )
    return text


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    if separator == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _find_separator(text: str) -> str:
    """Return the separator that gives many rows of one width, starting soonest.

    Decimal commas and lists inside cells also give even rows, but not in the header.
    """
    lines = _sample(text)
    even = {separator: _even_rows(lines, separator) for separator in SEPARATORS}
    most = max(map(len, even.values()))
    if 2 * most < len(lines) and _is_spaced(lines):
        return " "
    rivals = [separator for separator in SEPARATORS if 2 * len(even[separator]) > most]
    return min(rivals, key=lambda separator: _start_of_run(even[separator]), default=",")


def _sample(text: str) -> list[str]:
    """Return the first lines that are not empty, less a short opening block such as a title."""
    head = islice(io.StringIO(text[: csv.field_size_limit()], newline=""), SAMPLE_ROWS)
    blocks = [list(block) for is_empty, block in groupby(head, str.isspace) if not is_empty]
    has_title = len(blocks) > 1 and len(blocks[0]) < len(blocks[1])
    return [line for block in blocks[has_title:] for line in block]


def _even_rows(lines: list[str], separator: str) -> set[int]:
    """Return the rows that split into the commonest number of cells, if that is two or more."""
    widths = [len(row) for row in _reader(lines, separator)]
    counts = Counter(width for width in widths if width > 1)
    usual = max(counts, key=lambda width: (counts[width], width), default=0)
    return {index for index, width in enumerate(widths) if width == usual}


def _start_of_run(rows: set[int]) -> int:
    return min((row for row in rows if row + 1 in rows), default=min(rows))


def _is_spaced(lines: list[str]) -> bool:
    """Say whether most lines are several values, some of them numbers, with spaces between."""
    split = [line.split() for line in lines if not is_number(line.strip())]
    spaced = sum(len(words) > 1 and any(map(is_number, words)) for words in split)
    return 2 * spaced > len(lines) and 2 * len(_even_rows(lines, " ")) > len(lines)


def _close_up_quotes(text: str, separator: str) -> str:
    """Remove the spaces after quoted cells, which the csv module would refuse."""
    if separator == " " or '" ' not in text:
        return text
    return re.sub(rf'(?<![^\r\n{re.escape(separator)}])( *"[^"]*(?:""[^"]*)*") *', r"\1", text)


def _split(text: str, separator: str, options: Options) -> Grid:
    reader = _reader(io.StringIO(text, newline=""), separator, strict=True)
    grid = Grid([], [], separator)
    line = 1
    try:
        for row in reader:
            if reader.line_num > line and not options.keep_all:
                _check_swallowed_rows(row, line, separator)
            if row and (row[0].strip(PADDING) or "".join(row).strip(PADDING)):
                grid.rows.append(tuple(row))
                grid.lines.append(line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} cannot be split into cells ({error}). A quotation mark there may be "
            "unclosed, or followed by more text. Inside a quoted cell, write it twice."
        ) from None
    return grid


def _check_swallowed_rows(row: list[str], line: int, separator: str) -> None:
    """Refuse a cell that only spans lines because two stray quotation marks paired up."""
    pieces = separator.join(row).splitlines()
    if len(row) > 2 and all(piece.count(separator) == len(row) - 1 for piece in pieces):
        raise ValueError(
            f"A quotation mark on line {line} joins {len(pieces)} lines that each look like a "
            "row. Remove it, or pass keep_all=True if they are one row."
        )
