"""Split a cell into top-level statements, so that one bad line costs only its own statement."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePath

from .effects import Effects, find_effects

# A line at the margin that neither continues a block nor closes a bracket.
_STARTS_STATEMENT = re.compile(r"(?![\s#)\]}]|$|(?:else|elif|except|finally)\b)")
_BINDS = re.compile(r"^(?:def|class)\s+(\w+)|^(\w+)\s*=(?!=)", re.MULTILINE)
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
_TIMED = re.compile(r"^([ \t]*(?:[^\n#=]+= *)?)%time +", re.MULTILINE)
_WRAPPING_MAGICS = ("time", "capture", "prun")
_MOST_MAGICS = 20
_MOST_PARSES = 2_000
_BAD_CODE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement.

    ``text`` is as typed, with the comments above it. ``code`` is plain Python. ``key`` is the
    same for statements that differ only in layout and comments. ``form`` is "import", "function",
    "assignment", "broken" or "other". A placeholder is ``name = ...`` or a function with no work.
    """

    text: str
    code: str
    key: str
    effects: Effects
    form: str
    is_placeholder: bool = False


@lru_cache(maxsize=512)
def split_statements(source: str) -> tuple[Statement, ...]:
    """The statements of a cell, with IPython's syntax turned into Python. Never raises."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return _parse(source)
        except _BAD_CODE:
            pass
        try:
            return _parse(_without_magics(source))
        except _BAD_CODE:
            return tuple(_salvage(textwrap.dedent(source)))


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return TransformerManager().transform_cell(_TIMED.sub(r"\1", source))
    except Exception as error:  # Its tokeniser fails in many ways on broken code.
        raise SyntaxError(str(error)) from error


def _parse(source: str) -> tuple[Statement, ...]:
    lines = source.split("\n")
    nodes = ast.parse(source).body
    statements: list[Statement] = []
    done = 0
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
        last = node.end_lineno or node.lineno
        shares_line = first < done or (following is not None and following.lineno == last)
        code = ast.unparse(node) if shares_line else "\n".join(lines[first:last])
        text = "\n".join(lines[done:last])
        for statement in _unpack(node, code):
            statements.append(replace(statement, text=text))
            text = ""
        done = last
    return tuple(statements)


def _unpack(node: ast.stmt, code: str) -> Iterator[Statement]:
    """One statement for each name imported, and the statements that a magic wraps."""
    match node:
        case ast.Import(names=[_, _, *_]) | ast.ImportFrom(names=[_, _, *_]):
            for alias in list(node.names):
                node.names = [alias]
                yield _statement(node, ast.unparse(node))
            return
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic" | "run_line_magic"), arguments)):
            match [getattr(argument, "value", None) for argument in arguments]:
                case [str(magic), *_, str(body)] if _wraps_code(magic, body):
                    yield from split_statements(body)
                    return
                case ["writefile", str(name), str(body)]:
                    (writer,) = _parse(f"print({body!r}, file=open({name!r}, 'w'), flush=True)")
                    writer.effects.changes.add(f"<{PurePath(name).name}>")
                    yield writer
                    return
    yield _statement(node, code)


def _wraps_code(magic: str, body: str) -> bool:
    depth = sum(body.count(f"%{name}") for name in _WRAPPING_MAGICS)
    return magic in _WRAPPING_MAGICS and depth < _MOST_MAGICS


def _statement(node: ast.stmt, code: str) -> Statement:
    form, is_placeholder = "other", False
    match node:
        case ast.Import() | ast.ImportFrom():
            form = "import"
        case ast.FunctionDef():
            form, is_placeholder = "function", all(map(_does_nothing, node.body))
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            form = "assignment"
            is_placeholder = isinstance(value, ast.Constant) and value.value is ...
    return Statement(code, code, ast.dump(node), find_effects(node), form, is_placeholder)


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(ast.Name(id=name))):
            return name == "NotImplementedError"
    return False


def _salvage(source: str) -> Iterator[Statement]:
    """Parse block by block. A block that leaves a bracket or string open may take in the next."""
    blocks = _blocks(source)
    start, parses = 0, 0
    while start < len(blocks) and parses < _MOST_PARSES:
        found, taken = (_broken(blocks[start]),), 1
        for end in range(start + 1, min(len(blocks), start + 100) + 1):
            parses += 1
            text = "\n".join(blocks[start:end])
            try:
                found, taken = _parse(_without_magics(text)), end - start  # type: ignore[assignment]
            except _BAD_CODE as error:
                if _UNFINISHED.search(str(error)):
                    continue
            break
        yield from found
        start += taken
    if start < len(blocks):
        yield _broken("\n".join(blocks[start:]))


def _blocks(source: str) -> list[str]:
    """Cut at each line that can start a statement, and at a stray indent after a whole one."""
    blocks: list[list[str]] = [[]]
    head = ""
    for line in source.split("\n"):
        if _STARTS_STATEMENT.match(line):
            if not head.startswith("@"):
                blocks.append([])
            head = line
        elif re.match(r"\s+raise NotImplementedError", line) and re.match(r"\w+ *=", head):
            blocks.append([])
        blocks[-1].append(line)
    return ["\n".join(block) for block in blocks if block]


def _broken(text: str) -> Statement:
    """A statement that will raise SyntaxError if an answer needs it."""
    binds = {function or variable for function, variable in _BINDS.findall(text)}
    effects = Effects(reads=set(re.findall(r"\w+", text)) - binds, binds=binds)
    return Statement(text, text, text.strip(), effects, "broken")
