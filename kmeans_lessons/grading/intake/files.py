"""List the files of a download, with the zips inside it opened. The download is only read.

A name from a zip is never used as a path: members are unpacked under numbers.
"""

import calendar
import contextlib
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

MB = 2**20
MAX_FILE_BYTES = 200 * MB
TOO_LARGE = f"is larger than the limit of {MAX_FILE_BYTES // MB} MB"
MAX_ZIP_DEPTH = 3
MAX_PATH_CHARACTERS = 1000

_CLUTTER = re.compile(
    r"__MACOSX|\.ipynb_checkpoints|__pycache__|site-packages|\.(git|venv|idea|vscode|replaced)"
    r"|\.(attempts|virtual_documents)|\.DS_Store|\.gitignore|\.gitkeep|Thumbs\.db|desktop\.ini|\._.*"
)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)
_UTF8_FLAG = 0x800

Parts = tuple[str, ...]


@dataclass(frozen=True)
class ZipLimit:
    """The most that a zip may hold, the zips inside it included."""

    files: int
    size: int


DOWNLOAD = ZipLimit(files=100_000, size=4096 * MB)
ONE_STUDENT = ZipLimit(files=20_000, size=500 * MB)


@dataclass(frozen=True)
class Entry:
    """A file, a file that cannot be used (``problem`` says why), or a folder (neither).

    ``packed`` is the date that the download's own zip gives it, as a number that sorts.
    """

    parts: Parts
    path: Path | None = None
    problem: str = ""
    packed: float | None = None

    @property
    def is_folder(self) -> bool:
        return self.path is None and not self.problem


def list_files(source: Path, scratch: Path) -> list[Entry]:
    """List a zip, a folder or one file. Zips are unpacked into ``scratch``."""
    unpacker = _Unpacker(scratch)
    if source.is_dir():
        return [found for entry in walk(source) for found in unpacker.open_if_zip(entry, 1)]
    if not source.is_file():
        raise ValueError(f"There is no file or folder {source}.")
    if source.suffix.lower() in {".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar"}:
        raise ValueError(f"{source} is not a zip. Unpack it, and grade the folder.")
    if source.suffix.lower() != ".zip" and not zipfile.is_zipfile(source):
        return [_describe(source.resolve(), (_printable(source.name),))]
    try:
        return unpacker.unpack(source, (), DOWNLOAD, 0)
    except ValueError as error:
        raise ValueError(f"{source} {error}. Nothing was graded.") from None


def walk(folder: Path) -> Iterator[Entry]:
    """List a folder without following links, which could lead to the solutions."""
    pending: list[tuple[Path, Parts]] = [(folder, ())]
    while pending:
        path, parts = pending.pop()
        if parts and (path.is_symlink() or not path.is_dir()):
            yield _describe(path, parts)
            continue
        try:
            names = sorted(child.name for child in path.iterdir())
        except OSError as error:
            if not parts:
                raise
            yield Entry(parts, problem=f"cannot be opened ({error.strerror})")
            continue
        if parts:
            yield Entry(parts)
        wanted = [name for name in names if not _CLUTTER.fullmatch(name)]
        pending += [(path / name, (*parts, _printable(name))) for name in reversed(wanted)]


def _describe(path: Path, parts: Parts) -> Entry:
    info = path.lstat()
    problem = _find_problem(parts, info.st_mode, info.st_size)
    if not problem and not os.access(path, os.R_OK):
        problem = "cannot be opened (no permission)"
    return Entry(parts, None if problem else path, problem)


def _find_problem(parts: Parts, mode: int, size: int) -> str:
    if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        return "is a link or a special file, which is never followed"
    if size > MAX_FILE_BYTES and not _is_zip(parts):
        return TOO_LARGE
    return ""


class _Unpacker:
    """Unpacks zips within limits. A bad zip inside a download is a problem of that file alone."""

    def __init__(self, scratch: Path) -> None:
        self.paths = (scratch / str(number) for number in count())
        self.files = self.size = 0
        self.ceiling = DOWNLOAD

    def open_if_zip(self, entry: Entry, depth: int) -> list[Entry]:
        if entry.path is None or not _is_zip(entry.parts):
            return [entry]
        if depth > MAX_ZIP_DEPTH:
            return [Entry(entry.parts, problem=f"lies inside more than {MAX_ZIP_DEPTH} zips")]
        try:
            return [Entry(entry.parts), *self.unpack(entry.path, entry.parts, ONE_STUDENT, depth)]
        except ValueError as error:
            return [Entry(entry.parts, problem=str(error))]

    def unpack(self, path: Path, prefix: Parts, limits: ZipLimit, depth: int) -> list[Entry]:
        try:
            archive = zipfile.ZipFile(path)
        except _ZIP_ERRORS as error:
            raise ValueError(f"is not a whole zip file ({error})") from None
        outer = self.ceiling
        with archive:
            members = [(prefix + _split_name(info), info) for info in archive.infolist()]
            self._reserve(archive.infolist(), limits)
            try:
                entries = [(self._extract(archive, info, parts), info) for parts, info in members]
                return [
                    replace(found, packed=None if depth else _packed(info))
                    for entry, info in entries
                    if entry.parts != prefix
                    for found in self.open_if_zip(entry, depth + 1)
                ]
            finally:
                self.ceiling = outer

    def _reserve(self, members: list[zipfile.ZipInfo], limits: ZipLimit) -> None:
        """Count a zip's stated sizes, past which zipfile never reads, against every limit."""
        ceiling = ZipLimit(
            min(self.ceiling.files, self.files + limits.files),
            min(self.ceiling.size, self.size + limits.size),
        )
        files = self.files + len(members)
        size = self.size + sum(info.file_size for info in members)
        if files > ceiling.files or size > ceiling.size:
            raise ValueError(
                f"is too large: the limit is {limits.files:,} files "
                f"and {limits.size // MB:,} MB once unpacked"
            )
        self.files, self.size, self.ceiling = files, size, ceiling

    def _extract(self, archive: zipfile.ZipFile, info: zipfile.ZipInfo, parts: Parts) -> Entry:
        for position, part in enumerate(parts):
            if _CLUTTER.fullmatch(part):
                return Entry(parts[:position])
        if info.filename.endswith(("/", "\\")) or not parts:
            return Entry(parts)
        if problem := _find_problem(parts, info.external_attr >> 16, info.file_size):
            return Entry(parts, problem=problem)
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile unpacks the rarer methods with no bound on memory.
            return Entry(parts, problem="is packed by an unusual method: unpack the zip yourself")
        path = next(self.paths)
        try:
            with path.open("wb") as copy:
                for chunk in _chunks(archive, info):
                    if chunk is None:
                        return Entry(
                            parts, problem="cannot be unpacked (damaged, or has a password)"
                        )
                    copy.write(chunk)
        except OSError as error:
            raise OSError(
                f"The download cannot be unpacked into {path.parent.parent} ({error.strerror}). "
                "Make room there, or name another folder in TMPDIR. Nothing was graded."
            ) from error
        return Entry(parts, path)


def _chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes | None]:
    """A member's contents, and None where it cannot be read. A fault in writing is not caught."""
    try:
        with archive.open(info) as member:
            while chunk := member.read(MB):
                yield chunk
    except _ZIP_ERRORS:
        yield None


def _packed(info: zipfile.ZipInfo) -> float | None:
    with contextlib.suppress(ValueError):
        return calendar.timegm(info.date_time)
    return None


def _split_name(info: zipfile.ZipInfo) -> Parts:
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG:
        # macOS writes UTF-8 without setting the flag, and zipfile then assumes code page 437.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    if len(name) > MAX_PATH_CHARACTERS:
        raise ValueError(f"holds a path of more than {MAX_PATH_CHARACTERS:,} characters")
    parts = re.split(r"[/\\]", name)
    if ".." in parts or re.match(r"[/\\]+[^/\\]|[A-Za-z]:[/\\]", name):
        raise ValueError(f"holds a path that leads outside it: {name!r}")
    return tuple(part for part in parts if part not in ("", "."))


def _is_zip(parts: Parts) -> bool:
    return parts[-1].lower().endswith(".zip")


def _printable(name: str) -> str:
    """Spell out the bytes of a file name that are not UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")
