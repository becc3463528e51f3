"""What a user can say about a file that the file itself leaves open."""

from collections.abc import Collection
from dataclasses import dataclass


@dataclass
class Options:
    """The options of `read_table`, checked. Its docstring says what each one means."""

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    header: int | None = None
    skip: Collection[int] = ()
    keep_all: bool = False
    text: Collection[str] = ()
    missing: Collection[str] = ()

    def __post_init__(self) -> None:
        self.skip = [self.skip] if isinstance(self.skip, int) else self.skip
        self.text = _as_names(self.text)
        self.missing = _as_names(self.missing)
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise ValueError(
                f"separator must be one character such as ';', not {self.separator!r}."
            )
        if self.header is not None and (not isinstance(self.header, int) or self.header < 0):
            raise ValueError(f"header must be a line number, or 0 for none, not {self.header!r}.")
        if not all(isinstance(line, int) for line in self.skip):
            raise ValueError(f"skip must list line numbers, such as [2, 40], not {self.skip!r}.")


def _as_names(given: Collection[str] | float) -> list[str]:
    """Take one name or several, so that ``missing=-999`` means ``missing=["-999"]``."""
    return [str(name) for name in ([given] if isinstance(given, str | int | float) else given)]
