"""Small automatic changes to a solution: operators, comparisons, constants, axes and reductions."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq, ast.LtE],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
PAIRS = [("min", "max"), ("argmin", "argmax"), ("sum", "mean"), ("any", "all")]
NAMES = dict(PAIRS) | {second: first for first, second in PAIRS}


def _changes(node):
    """(field, new value) pairs, each of which makes one mutant."""
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (("op", other()) for other in OPERATORS.get(type(node.op), []))
    elif isinstance(node, ast.Compare):
        others = OPERATORS.get(type(node.ops[0]), [])
        yield from (("ops", [other(), *node.ops[1:]]) for other in others)
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield "value", not node.value
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (("value", node.value + step) for step in (1, -1))
    elif isinstance(node, ast.Attribute) and node.attr in NAMES:
        yield "attr", NAMES[node.attr]
    elif isinstance(node, ast.Call) and any(word.arg == "axis" for word in node.keywords):
        yield "keywords", [word for word in node.keywords if word.arg != "axis"]
    elif isinstance(node, ast.If):
        yield "test", ast.UnaryOp(ast.Not(), node.test)


def mutants(source):
    """(the changed line, the whole source) for each mutant of the code between the markers."""
    lines = source.splitlines()
    first = next(n for n, line in enumerate(lines, 1) if "BEGIN SOLUTION" in line)
    tree = ast.parse(source)
    original = ast.unparse(tree).splitlines()
    for index, node in enumerate(ast.walk(tree)):
        for field, value in _changes(node) if getattr(node, "lineno", 0) > first else ():
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[index], field, value)
            text = ast.unparse(mutant)
            pairs = zip(original, text.splitlines(), strict=True)
            yield next(new.strip() for old, new in pairs if old != new), text
