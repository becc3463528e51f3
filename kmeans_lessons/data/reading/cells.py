"""What one cell holds: a gap, a word, or a number as people write it, such as (€1.234,5)."""

import re

import numpy as np
from numpy.typing import NDArray

from kmeans_lessons.data.delimited import PADDING

Cell = str | float
"""A text file gives only text. A workbook gives its numbers as numbers."""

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

MARKS = (".", ",")

_PLAIN_SIGNS = str.maketrans("−–－＋．，％’\u00a0\u2009\u202f", "---+.,%'   ")
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪￥]|USD|EUR|GBP|CHF|JPY|INR|kr\.?|zł|Kč)"
_MEASURE = r"%|[kcmµn]?m[²³]?|[kmµ]?g|lbs?|oz|ft|mi|m?[lL]|m?s|min|h|°[CF]?|kWh?|km/h|mph|k?cal"
UNIT = f"(?:{CURRENCY}|{_MEASURE})"
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[+-])? ?(?P<before>{CURRENCY})? ?(?P<inner>[+-])?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?(?:[eE][+-]?\d+)?|(?i:inf|infinity))"
    rf"(?P<minus>-)? ?(?P<after>{UNIT})?(?(open)\))"
)


def _pattern(mark: str, other: str) -> str:
    """Match a signed number whose decimal mark is ``mark``, in Western or Indian groups."""
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    return rf"[+-]?(?:(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?|inf)"


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_NUMBER = re.compile("|".join(_PATTERNS.values()))
# The first alternative adds nothing but speed: it is the usual case of the whole pattern.
_MISFIT = {
    mark: re.compile(rf"\n(?!-?[0-9]++[{mark}]?+[0-9]*+\n|{pattern}\n|\Z)")
    for mark, pattern in _PATTERNS.items()
}


def text_of(cell: Cell) -> str:
    """Return a cell as trimmed text, with a whole number written without ``.0``."""
    return cell.strip(PADDING) if isinstance(cell, str) else repr(cell).removesuffix(".0")


def split_unit(text: str) -> tuple[str, str] | None:
    """Split a number into its signed digits and its unit, or return None for anything else.

    ``($1,200)`` gives ``("-1,200", "$")``.
    """
    parts = _AMOUNT.fullmatch(text if text.isascii() else text.translate(_PLAIN_SIGNS))
    if not parts:
        return None
    signs = [sign for sign in parts.group("open", "sign", "inner", "minus") if sign]
    digits = parts["digits"].lower().removesuffix("inity")
    if len(signs) > 1 or not _NUMBER.fullmatch(digits):
        return None
    sign = "-" if signs and signs != ["+"] else ""
    return sign + digits, (parts["before"] or "") + (parts["after"] or "")


def is_number(text: str) -> bool:
    """Say whether a cell can be read as a number, with either decimal mark."""
    return bool(_NUMBER.fullmatch(text) or split_unit(text))


def is_word(text: str) -> bool:
    """Say whether a cell holds something that is neither a gap nor a number."""
    return text not in GAPS and not is_number(text)


def marks_that_fit(texts: list[str]) -> list[str]:
    """Return the decimal marks under which every text is a number with no unit.

    The texts are joined, so that a long column costs one pass of each pattern.
    """
    joined = "\n".join(["", *texts, ""])
    if joined.count("\n") > len(texts) + 1:
        return []
    return [mark for mark in MARKS if not _MISFIT[mark].search(joined)]


def to_floats(texts: list[str], mark: str) -> NDArray[np.float64]:
    """Read texts that fit ``mark`` as numbers."""
    groups = "".join({".", ",", "'", " "} - {mark})
    bare = "\n".join(texts).translate(str.maketrans(mark, ".", groups)).split()
    return np.fromiter(map(float, bare), dtype=np.float64, count=len(texts))


def readings(text: str) -> list[float]:
    """Return each value that a cell could have: none for a word, two for ``1,234``."""
    digits, _ = split_unit(text) or ("", "")
    return [float(to_floats([digits], mark)[0]) for mark in marks_that_fit([digits])]


def shorten(text: str) -> str:
    """Quote a cell's text, cut to a length that suits a message."""
    return repr(text if len(text) <= 50 else text[:47] + "...")
