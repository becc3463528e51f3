"""A cell's top-level statements, and the global names that each binds and reads."""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

# A line at the margin that neither continues a block nor closes a bracket.
_STARTS_STATEMENT = re.compile(r"(?![\s#)\]}]|$|(?:else|elif|except|finally)\b)")
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
_BINDING = re.compile(r"^(?:def|class) +(\w+)|^[ \t]*(?:%\w+ +)?(\w+) *=(?!=)", re.MULTILINE)
_UPDATE = re.compile(r"\b(\w++) *+(?:[-+*/%@&|^]|\*\*|//|<<|>>)=")  # To symtable, += is no read.
_MOST_BLOCKS_JOINED = 30
_NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement, or several that share a line.

    ``text`` is as typed, with the comments above it. ``key`` is the same for statements that
    differ only in layout and comments. ``node`` is None for a magic or a syntax error, and such
    a statement is taken to read every word in it.
    """

    text: str
    key: str
    binds: frozenset[str]
    reads: frozenset[str]
    node: ast.stmt | None = None

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        """Whether it is a ``def``, a ``class`` or a named ``lambda``."""
        match self.node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return True
            case None:
                return bool(re.search(r"^(def|class) ", self.text, re.MULTILINE))
        return isinstance(self.node, ast.Assign) and isinstance(self.node.value, ast.Lambda)

    @property
    def is_placeholder(self) -> bool:
        """Whether it is ``name = ...``, ``pass``, a function with no work in it, or the like."""
        return _is_placeholder(self.node)


@lru_cache(maxsize=1024)
def split_statements(source: str) -> tuple[Statement, ...]:
    """Split a cell, so that a line which is not Python spoils only its own statement."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return _parse(source)
        except _NOT_PYTHON:
            return tuple(_parse_blocks(textwrap.dedent(source)))


def names_bound(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.binds}


def names_read(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.reads}


def source_of(statements: Iterable[Statement]) -> str:
    return "\n".join(statement.text for statement in statements).strip("\n")


def _parse(source: str) -> tuple[Statement, ...]:
    lines = source.split("\n")
    groups: list[list[ast.stmt]] = []
    for node in ast.parse(source).body:
        if groups and node.lineno == groups[-1][-1].end_lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    statements, start = [], 0
    for nodes in groups:
        end = nodes[-1].end_lineno or len(lines)
        text = "\n".join(lines[start : len(lines) if nodes is groups[-1] else end])
        key = " ".join(map(ast.dump, nodes))
        statements.append(
            Statement(text, key, *_names(text), nodes[0] if len(nodes) == 1 else None)
        )
        start = end
    return tuple(statements)


def _names(code: str) -> tuple[frozenset[str], frozenset[str]]:
    """Ask the compiler which globals the code binds and reads, inside its functions too."""
    try:
        tables = [module := symtable.symtable(code, "<cell>", "exec")]
    except SyntaxError:
        return _names_by_pattern(code)
    binds, reads = set(), set()
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is module or symbol.is_global():
                if symbol.is_assigned() or symbol.is_imported():
                    binds.add(symbol.get_name())
                if symbol.is_referenced():
                    reads.add(symbol.get_name())
    return frozenset(binds), frozenset(reads | binds.intersection(_UPDATE.findall(code)))


def _names_by_pattern(code: str) -> tuple[frozenset[str], frozenset[str]]:
    found = _BINDING.findall(code)
    binds = {function for function, _ in found if function} or {name for _, name in found}
    return frozenset(binds), frozenset(re.findall(r"\w+", code))


def _parse_blocks(source: str) -> Iterator[Statement]:
    """Parse block by block. A block that leaves a bracket or string open may take in the next."""
    blocks = _blocks(source)
    start = 0
    while start < len(blocks):
        text, taken = blocks[start], 1
        found: tuple[Statement, ...] = (Statement(text, text.strip(), *_names_by_pattern(text)),)
        for count in range(1, min(len(blocks) - start, _MOST_BLOCKS_JOINED) + 1):
            try:
                found, taken = _parse("\n".join(blocks[start : start + count])), count
            except _NOT_PYTHON as error:
                if _UNFINISHED.search(str(error)):
                    continue
            break
        yield from found
        start += taken


def _blocks(source: str) -> list[str]:
    """Cut at each line that can start a statement, but not below a decorator."""
    blocks: list[list[str]] = [[]]
    head = "@"
    for line in source.split("\n"):
        if _STARTS_STATEMENT.match(line):
            if not head.startswith("@"):
                blocks.append([])
            head = line
        blocks[-1].append(line)
    return ["\n".join(block) for block in blocks]


def _is_placeholder(node: ast.AST | None) -> bool:
    match node:
        case ast.FunctionDef(body=body):
            return all(_is_placeholder(each) or _is_constant(each) for each in body)
        case ast.Assign(value=ast.Constant(value=value)):
            return value is ...
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(ast.Name(id=name))):
            return name == "NotImplementedError"
    return isinstance(node, ast.Pass)


def _is_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
