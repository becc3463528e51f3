"""Telling an untouched lesson or page from one that holds someone's work.

`build` stamps each generated file with a fingerprint of its text. A file whose text still fits
its stamp can be replaced, however old it is, with no need for git or a record kept elsewhere.
Running a notebook changes no text, so it is not work.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

STAMP_KEY = "kmeans_lessons"
_PAGE_STAMP = re.compile(rb"\n<!-- fingerprint: (\w+) -->\s*\Z")


def stamp_notebook(notebook: Any) -> None:
    """Record in a notebook's metadata what its cells say now."""
    notebook["metadata"][STAMP_KEY] = {"fingerprint": cells_fingerprint(notebook["cells"])}


def stamp_page(page: bytes) -> bytes:
    """Return a Markdown page with a last, invisible line that records what it says now."""
    return _text(page) + f"\n\n<!-- fingerprint: {_digest(_text(page))} -->\n".encode()


def same_text(path: Path, fresh: bytes) -> bool:
    """Whether the file says what `fresh` says, leaving aside outputs and metadata."""
    return _fingerprints(path.suffix, path.read_bytes())[0] == _fingerprints(path.suffix, fresh)[0]


def holds_work(path: Path, fresh: bytes | None = None) -> bool:
    """Whether deleting the file, or replacing it with `fresh`, could lose what someone wrote.

    When in doubt (no stamp, or a damaged file) the answer is yes.
    """
    if not path.exists() or (fresh is not None and same_text(path, fresh)):
        return False
    actual, stamped = _fingerprints(path.suffix, path.read_bytes())
    return actual != stamped


def _fingerprints(suffix: str, data: bytes) -> tuple[str, str | None]:
    """The fingerprint of a file's text, and the one that it was stamped with, if any."""
    if suffix == ".md":
        stamp = _PAGE_STAMP.search(data)
        return _digest(_text(_PAGE_STAMP.sub(b"", data))), stamp[1].decode() if stamp else None
    try:
        notebook = json.loads(data)
        stamped = notebook["metadata"].get(STAMP_KEY, {}).get("fingerprint")
        return cells_fingerprint(notebook["cells"]), stamped
    except (ValueError, KeyError, TypeError, AttributeError):
        return _digest(data), None


def cells_fingerprint(cells: Iterable[Mapping[str, Any]]) -> str:
    """Empty cells are left out, because JupyterLab adds one after running the last cell."""
    texts = [(cell["cell_type"], "".join(cell["source"]).rstrip()) for cell in cells]
    return _digest(json.dumps([(kind, text) for kind, text in texts if text]).encode())


def _text(page: bytes) -> bytes:
    return page.replace(b"\r\n", b"\n").rstrip()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
