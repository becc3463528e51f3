"""Telling what a lesson or page was given with from what someone has changed in it.

`build` stamps each generated file with a fingerprint of its contents, and a notebook with one of
each cell too. A file that still fits its stamp can be replaced, however old it is, with no need
for git or a record kept elsewhere. Running a notebook is not a change.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

STAMP_KEY = "kmeans_lessons"
STILL_TAG = "still"
TRACES_OF_A_RUN = ("collapsed", "execution", "ExecuteTime", "scrolled", "trusted", "vscode")

_SET_BY_TOOLS = {
    *TRACES_OF_A_RUN,
    *("deletable", "editable", "nbgrader"),
    *("kernelspec", "language_info", "widgets", STAMP_KEY),
}
_PAGE_STAMP = re.compile(rb"\n<!-- fingerprint: (\w+) -->\s*\Z")


@dataclass(frozen=True)
class Edition:
    """The blank lesson that a notebook began as. It is empty if the notebook has no stamp."""

    fingerprint: str = ""
    cells: Mapping[str, str] = field(default_factory=dict)
    """The ``cell_fingerprint`` of each cell, by its id."""

    @classmethod
    def of(cls, notebook: object) -> "Edition":
        """Read a notebook's stamp, whatever state it is in."""
        match notebook:
            case {"metadata": {"kmeans_lessons": {"fingerprint": str(fingerprint), **rest}}}:
                cells = rest.get("cells") or _early_editions().get(fingerprint)
                known = cells.items() if isinstance(cells, dict) else ()
                return cls(fingerprint, {name: str(each) for name, each in known})
        return cls()

    def differs_from(self, other: "Edition") -> bool:
        """Whether the two are known, and are not the same."""
        return (
            bool(self.fingerprint and other.fingerprint) and self.fingerprint != other.fingerprint
        )


def stamp_notebook(notebook: Any) -> None:
    """Record in a notebook's metadata what it holds now."""
    cells = {
        cell["id"]: cell_fingerprint(cell["cell_type"], "".join(cell["source"]))
        for cell in notebook["cells"]
        if "id" in cell
    }
    notebook["metadata"][STAMP_KEY] = {"fingerprint": _fingerprint(notebook), "cells": cells}


def stamp_page(page: bytes) -> bytes:
    """Return a Markdown page with a last, invisible line that records what it says now."""
    return _text(page) + f"\n\n<!-- fingerprint: {_digest(_text(page))} -->\n".encode()


def cell_fingerprint(kind: str, source: str) -> str:
    """Changes with a cell's type or text."""
    return _digest(json.dumps([kind, source.rstrip()]).encode())[:10]


def same_text(path: Path, fresh: bytes) -> bool:
    """Whether the file holds what `fresh` holds, leaving aside the traces of running it."""
    return _fingerprints(path.suffix, path.read_bytes())[0] == _fingerprints(path.suffix, fresh)[0]


def is_another_edition(path: Path, fresh: bytes) -> bool:
    """Whether the stamps show that the file began as something other than `fresh`."""
    ours, theirs = (_fingerprints(path.suffix, data)[1] for data in (path.read_bytes(), fresh))
    return Edition(ours).differs_from(Edition(theirs))


def holds_work(path: Path, fresh: bytes | None = None) -> bool:
    """Whether deleting the file, or replacing it with `fresh`, could lose what someone did.

    When in doubt (no stamp, or a damaged file) the answer is yes.
    """
    if not path.exists() or (fresh is not None and same_text(path, fresh)):
        return False
    actual, stamped = _fingerprints(path.suffix, path.read_bytes())
    return actual != stamped


def _fingerprints(suffix: str, data: bytes) -> tuple[str, str]:
    """The fingerprint of a file's contents, and the one that it was stamped with, if any."""
    if suffix == ".md":
        stamp = _PAGE_STAMP.search(data)
        return _digest(_text(_PAGE_STAMP.sub(b"", data))), stamp[1].decode() if stamp else ""
    try:
        notebook = json.loads(data)
        return _fingerprint(notebook), Edition.of(notebook).fingerprint
    except (ValueError, KeyError, TypeError, AttributeError):
        return _digest(data), ""


def _fingerprint(notebook: Mapping[str, Any]) -> str:
    """Empty cells are left out, because JupyterLab adds one after running the last cell."""
    texts = [(cell["cell_type"], "".join(cell["source"]).rstrip()) for cell in notebook["cells"]]
    extras = [each for part in (notebook, *notebook["cells"]) for each in _extras(part)]
    contents = [*((kind, text) for kind, text in texts if text), *extras]
    return _digest(json.dumps(contents, sort_keys=True).encode())


def _extras(part: Mapping[str, Any]) -> Iterator[object]:
    """The pictures, tags and settings that a person has given a cell or a notebook."""
    settings: dict[str, Any] = {**part.get("metadata", {}), "attachments": part.get("attachments")}
    settings["tags"] = [tag for tag in settings.get("tags", []) if tag != STILL_TAG]
    for key, value in sorted(settings.items()):
        if key not in _SET_BY_TOOLS and (any(value.values()) if isinstance(value, dict) else value):
            yield key, value


@cache
def _early_editions() -> dict[str, dict[str, str]]:
    """The cells of the released notebooks whose stamps do not list them."""
    return json.loads(Path(__file__).with_name("early_editions.json").read_bytes())


def _text(page: bytes) -> bytes:
    return page.replace(b"\r\n", b"\n").rstrip()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
