"""What one cell holds: a gap, a number or a word."""

import re

from kmeans_lessons.data.reading.numbers import is_number

Cell = str | float
"""A text file gives only text. A workbook gives its numbers as numbers."""

PADDING = " \t\r\n\0\x1a\u00a0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"

SURE_GAPS = frozenset(
    ["", "NA", "N/A", "n/a", "N/a", "n.a.", "N.A.", "NaN", "nan", "NAN", "NULL", "null", "(null)"]
    + ["<NA>", "NaT", "\\N", "(blank)", "-", "--", "---", "–", "—", "?", "??", ".", "..", "..."]
    + ["#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV"]
)
"""Spellings of "missing" in any column."""

_GAP_WORDS = ["na", "n.a", "nd", "n.d.", "n/d", "k.a.", "none", "nil", "missing", "unknown", ":"]
_GAP_WORDS += ["not available", "not applicable", "no data", "undefined", "blank", "…", "*"]
GAPS = SURE_GAPS | {
    spell(word)
    for word in [*SURE_GAPS, *_GAP_WORDS]
    for spell in (str.lower, str.upper, str.title, str.capitalize)
}
"""Spellings of "missing" among numbers. Among words, "None" or "Na" may be a real value."""

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_IDENTIFIER_WORDS = frozenset(
    ["id", "uuid", "guid", "identifier", "code", "key", "zip", "zipcode", "postcode", "phone"]
    + ["telephone", "isbn", "sku", "ticket", "no", "nr", "ref", "serial", "fips", "rowid", "userid"]
)


def text_of(cell: Cell) -> str:
    """Return a cell as trimmed text, with a whole number written without ``.0``."""
    return cell.strip(PADDING) if isinstance(cell, str) else repr(cell).removesuffix(".0")


def is_word(text: str) -> bool:
    """Say whether a cell holds something that is neither a gap nor a number."""
    return text not in GAPS and not is_number(text)


def name_words(name: str) -> list[str]:
    """Split a column's name, so that ``CustomerID`` gives ``customer`` and ``id``."""
    return [word.lower() for word in _WORD_BREAK.split(name) if word]


def names_an_identifier(name: str) -> bool:
    """Say whether a column's name marks it as labels, not amounts."""
    words = name_words(name)
    return bool(words) and (words[-1] in _IDENTIFIER_WORDS or words[0] == "id")
