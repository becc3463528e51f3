"""Which global names a statement reads, binds and changes, judged from its syntax alone.

Besides variables there are dotted names such as ``np.int``, for attributes of modules, and names
in angle brackets for state that lives outside the notebook, such as ``<files>``.
"""

import ast
import re
from dataclasses import dataclass, field

CALLED = "__call__"
FILES = "<files>"
RANDOM = "<random>"

_CHANGES_ITSELF = re.compile(
    r"(partial_)?fit\w*|set_\w+|append\w*|extend|insert|remove|pop\w*|clear|sort|reverse"
    r"|add|discard|update|setdefault|fill|resize|put"
)
_CHANGES_ARGUMENT = re.compile(r"shuffle|fill_diagonal|put\w*|place|copyto|at|heap\w+|setattr|next")
_WRITES_FILE = re.compile(
    r"to_(csv|excel|json|pickle)|save(?!fig)\w*|write\w*|tofile|dump|mkdir|open"
)
_READS_FILE = re.compile(r"read\w*|open\w*|load|loadtxt|genfromtxt|fromfile|stat|exists")
_MAKES_GENERATOR = {"default_rng", "Generator", "RandomState", "Random", "iter"}
_REACHES_ANYTHING = {"exec", "globals", "seed", "setrecursionlimit"}
_GIVES_A_VIEW = {"asarray", "enumerate", "zip"}
_METHOD_GIVES_A_VIEW = {"reshape", "ravel", "view", "values", "items", "get", "setdefault"}

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass
class Effects:
    """What running some code does. ``later`` is what calling the functions it defines does.

    ``uses`` pairs a name with an attribute that the code takes from it, or with ``CALLED``.
    ``views`` pairs a name with one whose data it may share.
    """

    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    uses: set[tuple[str, str]] = field(default_factory=set)
    views: set[tuple[str, str]] = field(default_factory=set)
    makes_generator: bool = False
    changes_arguments: bool = False
    reaches_anything: bool = False
    later: "Effects | None" = None

    @property
    def affects(self) -> set[str]:
        """The names that are bound or changed."""
        return self.binds | self.changes

    def absorb(self, inner: "Effects", local: set[str]) -> None:
        """Add the effects of an inner scope, but for those on its own names."""

        def outer(names: set[str]) -> set[str]:
            return {name for name in names if name.partition(".")[0] not in local}

        self.reads |= outer(inner.reads)
        self.changes |= outer(inner.affects)
        self.uses |= {use for use in inner.uses if use[0] not in local}
        self.makes_generator |= inner.makes_generator
        self.changes_arguments |= inner.changes_arguments
        self.reaches_anything |= inner.reaches_anything
        if inner.later:
            self.deferred().absorb(inner.later, local)

    def deferred(self) -> "Effects":
        """``later``, made on first use."""
        self.later = self.later or Effects()
        return self.later


def find_effects(*nodes: ast.AST) -> Effects:
    """The effects of running these nodes in one scope."""
    finder = _Finder()
    for node in nodes:
        finder.visit(node)
    return finder.effects


def _sources(node: ast.AST) -> set[str]:
    """The names whose data an expression may be, or be part of."""
    match node:
        case ast.Name(id=name):
            return {name}
        case ast.Attribute(value=inner) | ast.Subscript(value=inner) | ast.Starred(value=inner):
            return _sources(inner)
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            return set().union(*map(_sources, parts))
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)) if name in _GIVES_A_VIEW:
            return set().union(*map(_sources, node.args))
        case ast.Call(func=ast.Attribute(attr=name)) if name in _METHOD_GIVES_A_VIEW:
            return _sources(node.func)
    return set()


class _Finder(ast.NodeVisitor):
    def __init__(self) -> None:
        self.effects = Effects()

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self.effects.reads.add(node.id)
        elif isinstance(node.ctx, ast.Store):
            self.effects.binds.add(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        is_read = isinstance(node.ctx, ast.Load)
        if isinstance(node.value, ast.Name):
            dotted = f"{node.value.id}.{node.attr}"
            (self.effects.reads if is_read else self.effects.changes).add(dotted)
            if is_read:
                self.effects.uses.add((node.value.id, node.attr))
        self.visit_Subscript(node)

    def visit_Subscript(self, node: ast.Subscript | ast.Attribute) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.effects.changes |= _sources(node)
        self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        for target in node.targets:
            self._share(target, node.value)
        self.generic_visit(node)

    def visit_For(self, node: ast.For) -> None:
        self._share(node.target, node.iter)
        self.generic_visit(node)

    def _share(self, target: ast.expr, value: ast.expr) -> None:
        match target, value:
            case ast.Tuple(elts=targets), ast.Call(ast.Name(id="zip"), values):
                for pair in zip(targets, values, strict=False):
                    self._share(*pair)
            case _:
                names = find_effects(target).binds
                self.effects.views |= {(name, each) for name in names for each in _sources(value)}

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.effects.reads |= _sources(node.target)
        self.effects.changes |= _sources(node.target)
        self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> None:
        """A method whose result is thrown away was probably called to change its object."""
        if isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
            self.effects.changes |= _sources(node.value.func)
        self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        effects, callee = self.effects, node.func
        name = getattr(callee, "attr", None) or getattr(callee, "id", "")
        keywords = {keyword.arg: keyword.value for keyword in node.keywords}
        if isinstance(callee, ast.Name):
            effects.uses.add((name, CALLED))
        elif isinstance(callee, ast.Attribute):
            if _CHANGES_ITSELF.fullmatch(name) or "inplace" in keywords:
                effects.changes |= _sources(callee)
            owner = getattr(callee.value, "attr", None) or getattr(callee.value, "id", "")
            if owner == "random" and name not in _MAKES_GENERATOR:
                effects.reads.add(RANDOM)
                effects.changes.add(RANDOM)
        if _CHANGES_ARGUMENT.fullmatch(name) and node.args:
            effects.changes |= _sources(node.args[0])
        if "out" in keywords:
            effects.changes |= _sources(keywords["out"])
        if _WRITES_FILE.fullmatch(name):
            effects.changes.add(FILES)
        if _READS_FILE.fullmatch(name):
            effects.reads.add(FILES)
        effects.makes_generator |= name in _MAKES_GENERATOR or "chunksize" in keywords
        effects.reaches_anything |= name in _REACHES_ANYTHING
        self.generic_visit(node)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            path = package + alias.name
            self.effects.reads.add(f"<{path.partition('.')[0]}.py>")
            self.effects.binds.add(alias.asname or alias.name.partition(".")[0])
            self.effects.reaches_anything |= alias.name == "*" or package == "__future__."

    visit_ImportFrom = visit_Import

    def visit_FunctionDef(self, node: _Function) -> None:
        body = [node.body] if isinstance(node, ast.Lambda) else node.body
        self.visit(node.args)
        if not isinstance(node, ast.Lambda):
            self.effects.binds.add(node.name)
            for part in filter(None, [*node.decorator_list, node.returns]):
                self.visit(part)
        inner = find_effects(*body)
        parameters = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        declared = {
            name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names
        }
        inner.changes_arguments |= bool(inner.changes & parameters)
        local = (inner.binds | parameters) - declared
        self.effects.deferred().absorb(inner, local)
        if inner.later:
            self.effects.deferred().absorb(inner.later, local)

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        inner = find_effects(*node.decorator_list, *node.bases, *node.keywords, *node.body)
        inner.binds.clear()
        self.effects.absorb(inner, set())
        self.effects.binds.add(node.name)
        self.effects.deferred().makes_generator = True  # Its instances may keep state, as one does.

    def visit_ListComp(self, node: _Comprehension) -> None:
        local = find_effects(*(loop.target for loop in node.generators)).binds
        first = node.generators[0]
        inside = [child for child in ast.iter_child_nodes(node) if child is not first]
        self.effects.absorb(find_effects(*first.ifs, *inside), local)
        self.visit(first.iter)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp
