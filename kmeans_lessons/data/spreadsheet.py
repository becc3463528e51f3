"""Keeping text as text when a spreadsheet opens a CSV file."""

import re

# Spreadsheets may trim leading space first, and East Asian ones accept the full-width signs.
_FORMULA_START = re.compile(r"[\t\r\n]|[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]")


def as_text(value: str) -> str:
    """Return ``value``, behind an apostrophe if a spreadsheet could run it as a formula.

    Pass only text through this: a negative number would become text too. Quoting is
    the CSV writer's job.
    """
    return f"'{value}" if _FORMULA_START.match(value) else value
