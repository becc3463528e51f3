"""Numbers as people write them: 1,234.5 or 1.234,5 or (1 234) or €12 or 15%."""

import re

import numpy as np
from numpy.typing import NDArray

MARKS = (".", ",")

_PLAIN_SIGNS = str.maketrans("−–－＋．，％’\u00a0\u2009\u202f", "---+.,%'   ")
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪￥]|USD|EUR|GBP|CHF|JPY|INR|kr\.?|zł|Kč)"
_MEASURE = r"%|[kcmµn]?m[²³]?|[kmµ]?g|lbs?|oz|ft|mi|m?[lL]|m?s|min|h|°[CF]?|kWh?|km/h|mph|k?cal"
UNIT = f"(?:{_CURRENCY}|{_MEASURE})"
_DRESSED = re.compile(
    rf"(?P<open>\()?(?P<sign>[+-])? ?(?P<before>{_CURRENCY})? ?(?P<inner>[+-])?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?(?:[eE][+-]?\d+)?|(?i:inf|infinity))"
    rf"(?P<minus>-)? ?(?P<after>{UNIT})?(?(open)\))"
)


def _pattern(mark: str, other: str) -> str:
    """Match a signed number whose decimal mark is ``mark``, in Western or Indian groups."""
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    return rf"[+-]?(?:(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?|inf)"


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_NUMBER = {mark: re.compile(pattern) for mark, pattern in _PATTERNS.items()}
# The first alternative adds nothing but speed: it is the usual case of the whole pattern.
_MISFIT = {
    mark: re.compile(rf"\n(?!-?[0-9]++[{mark}]?+[0-9]*+\n|{pattern}\n|\Z)")
    for mark, pattern in _PATTERNS.items()
}


def undress(text: str) -> tuple[str, str] | None:
    """Split a number into its signed digits and its unit, or return None for anything else.

    ``($1,200)`` gives ``("-1,200", "$")``.
    """
    parts = _DRESSED.fullmatch(text if text.isascii() else text.translate(_PLAIN_SIGNS))
    if not parts:
        return None
    signs = [sign for sign in parts.group("open", "sign", "inner", "minus") if sign]
    digits = parts["digits"].lower().removesuffix("inity")
    if len(signs) > 1 or not any(number.fullmatch(digits) for number in _NUMBER.values()):
        return None
    sign = "-" if signs and signs != ["+"] else ""
    return sign + digits, (parts["before"] or "") + (parts["after"] or "")


def is_number(text: str) -> bool:
    """Say whether a cell can be read as a number, with either decimal mark."""
    return undress(text) is not None


def is_currency(unit: str) -> bool:
    """Say whether a unit is money."""
    return bool(re.fullmatch(_CURRENCY, unit))


def marks_that_fit(texts: list[str]) -> list[str]:
    """Return the decimal marks under which every text is a number with no unit.

    The texts are joined, so that a long column costs one pass of each pattern.
    """
    joined = "\n".join(["", *texts, ""])
    if joined.count("\n") > len(texts) + 1:
        return []
    if joined.replace("\n", "").isdecimal() and all(texts):
        return list(MARKS)
    return [mark for mark in MARKS if not _MISFIT[mark].search(joined)]


def to_floats(texts: list[str], mark: str) -> NDArray[np.float64]:
    """Read texts that fit ``mark`` as numbers."""
    joined = "\n".join(texts)
    if any(sign in joined for sign in ",' ") or mark != ".":
        groups = "".join({".", ",", "'", " "} - {mark})
        texts = joined.translate(str.maketrans(mark, ".", groups)).split()
    return np.fromiter(map(float, texts), dtype=np.float64, count=len(texts))


def readings(text: str) -> list[float]:
    """Return each value that a cell could have: none for a word, two for ``1,234``."""
    digits, _ = undress(text) or ("", "")
    return [float(to_floats([digits], mark)[0]) for mark in marks_that_fit([digits])]
