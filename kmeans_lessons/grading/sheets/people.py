"""The people in a roster, a Canvas gradebook export or a Moodle grading worksheet."""

import re
from dataclasses import dataclass
from pathlib import Path

from kmeans_lessons.grading.sheets.table import Cell, Table, read_csv

# Headings, in lower case and without spaces or punctuation. Ids come in order of preference.
_ID_HEADINGS = (
    "studentid", "id", "username", "userid", "user", "login", "loginid", "netid", "sisloginid",
    "sisuserid", "orgdefinedid", "idnumber", "studentnumber", "lmsuserid",
)  # fmt: skip
_EMAIL_HEADINGS = ("email", "emailaddress")
_NAME_HEADINGS = ("name", "fullname", "student", "studentname")
_NAME_PART_HEADINGS = ("firstname", "givenname", "lastname", "surname", "familyname")
_HEADINGS = {*_ID_HEADINGS, *_EMAIL_HEADINGS, *_NAME_HEADINGS, *_NAME_PART_HEADINGS}

_PARTICIPANT = re.compile(r"\D+(\d+)")


@dataclass(frozen=True)
class Person:
    """A row of a class list. ``label`` is how an export names them if they sent nothing."""

    label: str
    name: str = ""
    ids: tuple[str, ...] = ()
    lms: str = ""
    lms_id: str = ""


@dataclass(frozen=True)
class Sheet:
    """A class list. ``lms`` is "Canvas", "Moodle" or, for any other list, empty."""

    table: Table
    lms: str
    header: list[str]
    rows: list[tuple[Person, list[Cell]]]
    other_rows: list[list[Cell]]


def read_sheet(path: Path) -> Sheet:
    """Read a class list. A ValueError says why a file is not one."""
    table = read_csv(path)
    if not table.rows:
        raise ValueError(f"{path} is empty.")
    top = _find_header(table.rows)
    if top is None:
        return Sheet(table, "", [], _read_bare_list(table, path), [])
    header = [cell.text for cell in table.rows[top]]
    body = table.rows[top + 1 :]
    keys = [_key(heading) for heading in header]
    for row in body:
        if any(cell.text for cell in row[len(header) :]):
            raise ValueError(
                f"{path}: the row that starts with {row[0].text!r} has more cells than there are "
                f"headings. Put quotes around any name that holds {table.delimiter!r}."
            )
    if "id" in keys and {"student", "lastname"} & set(keys) and _is_canvas(header, keys):
        lms, people = "Canvas", [_read_canvas_row(keys, row) for row in body]
    elif _is_moodle(header, body):
        lms, people = "Moodle", [_read_moodle_row(keys, row) for row in body]
    else:
        lms, people = "", [_read_plain_row(keys, row) for row in body]
    rows = [(person, row) for person, row in zip(people, body, strict=True) if person]
    if not rows:
        raise ValueError(f"{path} has headings, but no students under them.")
    others = [row for person, row in zip(people, body, strict=True) if not person]
    return Sheet(table, lms, header, rows, others)


def find_assignments(header: list[str]) -> list[int]:
    """Return the columns of a Canvas export that take grades: ``Title (id)``."""
    return [column for column, title in enumerate(header) if re.search(r".\(\d+\)$", title)]


def find_moodle_grade(header: list[str], rows: list[list[Cell]]) -> int | None:
    """Find Moodle's grade column in any language.

    Its heading comes again in "Last modified (grade)". Where the translation does not show
    that, the next column does: it holds one maximum, such as 100.00, in every row.
    """
    keys = [_key(heading) for heading in header]
    bracketed = [_key(text) for heading in header for text in re.findall(r".\((.+)\)$", heading)]
    for key in ["grade", *reversed(bracketed)]:
        if key in keys[1:]:
            return keys.index(key)
    for column in reversed(range(2, min(map(len, rows), default=0) - 1)):
        maxima = {row[column + 1].text for row in rows}
        if len(maxima) == 1 and re.fullmatch(r"\d+[.,]\d\d+", maxima.pop()):
            return column
    return None


def _find_header(rows: list[list[Cell]]) -> int | None:
    """Find the headings, which may lie under a title."""
    for number, row in enumerate(rows[:10]):
        is_title = number + 1 < len(rows) and _filled(row) == 1 < _filled(rows[number + 1]) - 1
        header = [cell.text for cell in row]
        is_known = any(_key(heading) in _HEADINGS for heading in header) and not is_title
        if is_known or (_filled(row) > 2 and _is_moodle(header, rows[number + 1 :])):
            return number
    return None


def _filled(row: list[Cell]) -> int:
    return sum(bool(cell.text) for cell in row)


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _is_canvas(header: list[str], keys: list[str]) -> bool:
    return bool(find_assignments(header)) or {"section", "sisloginid"} <= set(keys)


def _is_moodle(header: list[str], body: list[list[Cell]]) -> bool:
    keys = [_key(heading) for heading in header]
    if "identifier" in keys and "grade" in keys:
        return True
    if len(keys) < 4 or keys[0] in _HEADINGS - {"id"} or "grade" in keys:
        return False
    numbered = all(_PARTICIPANT.fullmatch(row[0].text) and len(row) > 1 for row in body)
    return numbered and find_moodle_grade(header, body) is not None


def _values(keys: list[str], row: list[Cell], headings: tuple[str, ...]) -> list[str]:
    cells = list(zip(keys, row, strict=False))
    return [cell.text for wanted in headings for key, cell in cells if key == wanted and cell.text]


def _read_plain_row(keys: list[str], row: list[Cell]) -> Person | None:
    names = _values(keys, row, _NAME_HEADINGS) or [
        " ".join(_values(keys, row, _NAME_PART_HEADINGS))
    ]
    ids = _values(keys, row, _ID_HEADINGS)
    emails = [cell.text for cell in row if re.fullmatch(r"\S+@\S+", cell.text)]
    label = next(filter(None, [*ids, *names, *emails]), None)
    # Brightspace writes # before its ids, and a login is often the start of an address.
    ids += [value.removeprefix("#") for value in ids] + emails
    ids += [email.partition("@")[0] for email in emails]
    return Person(label, names[0], tuple(dict.fromkeys(ids))) if label else None


def _read_canvas_row(keys: list[str], row: list[Cell]) -> Person | None:
    """Read a student's row. The rows of points and posting policy have no ID."""
    person, user = _read_plain_row(keys, row), _values(keys, row, ("id",))
    if not person or not user:
        return None
    number = re.sub(r"[.,]0+$", "", user[0])
    return Person(f"{person.name}_{number}", person.name, person.ids, "Canvas", number)


def _read_moodle_row(keys: list[str], row: list[Cell]) -> Person | None:
    column = keys.index("identifier") if "identifier" in keys else 0
    match = re.search(r"\d+$", row[column].text) if column < len(row) else None
    if not match:
        return None
    person = _read_plain_row(keys, row)
    # In another language the headings are unknown, but the name is always second.
    names = _values(keys, row, _NAME_HEADINGS) if "identifier" in keys else [row[1].text]
    name = names[0] if names else ""
    label = f"{name}_{match[0]}" if name else row[column].text
    return Person(label, name, person.ids if person else (), "Moodle", match[0])


def _read_bare_list(table: Table, path: Path) -> list[tuple[Person, list[Cell]]]:
    """Read one id or name a line, with no heading."""
    if any(_filled(row) > 1 for row in table.rows):
        raise ValueError(
            f"{path} has no heading that says who the students are. "
            "Call a column id, username, email or name."
        )
    texts = ["".join(cell.text for cell in row) for row in table.rows]
    return [(Person(t, t, (t,)), row) for t, row in zip(texts, table.rows, strict=True)]
