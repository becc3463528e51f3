"""The encoding of a submitted file or a class list."""

import chardet

_USUAL = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def encoding_of(data: bytes) -> str | None:
    """Return the encoding, or None if these bytes are not text."""
    return chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_USUAL)["encoding"]
