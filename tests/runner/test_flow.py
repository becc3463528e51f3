"""Running only the statements that a name needs gives it the value that running all would."""

from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lessons.grading.code.flow import Flow, Line
from kmeans_lessons.grading.code.statements import split_statements

START = """import numpy as np
a, b, c = [1], [2], [3]
rng = np.random.default_rng(0)
def f(): return [0]
def g(x): return x
"""
SHAPES = [
    "{0} = [{n}]",
    "{0} = {1}",
    "{0} = {1} + {2}",
    "{0} += {1}",
    "{0}.append({n})",
    "{0}[0] = {1}[-1] + {n}",
    "{0} = [x + {n} for x in {1}]",
    "{0} = [int(rng.integers(99))]",
    "{0} = [{1}[{n}]]",
    "rng.shuffle({0})",
    "if len({1}) > 1:\n    {0} = [{n}]",
    "for row in [{0}, {1}]:\n    row.append({n})",
    "def f():\n    return list({0})",
    "def f():\n    {0}.append({n})\n    return [{n}]",
    "def f():\n    global {0}\n    {0} = [{n}]\n    return [1]",
    "def g(x):\n    x.append({n})\n    return f()",
    "{0} = f()",
    "{0} = list(g({1}))",
    "len({0})",
]
names = st.sampled_from("abc")
statements = st.builds(
    lambda shape, x, y, z, n: shape.format(x, y, z, n=n),
    *(st.sampled_from(SHAPES), names, names, names, st.integers(0, 3)),
)


def value_after(lines, name):
    space = {}
    for line in lines:
        with suppress(IndexError):
            exec(line.statement.code, space)
    return space[name]


def lines_of(source):
    return [Line(statement, 0, False) for statement in split_statements(source)]


def needed(lines, name):
    return [lines[index] for index in sorted(Flow(lines).trace([name], len(lines)).lines)]


@settings(max_examples=200)
@given(st.lists(statements, max_size=10), names)
def test_a_slice_gives_the_same_value(program, name):
    lines = lines_of(START + "\n".join(program))
    assert value_after(needed(lines, name), name) == value_after(lines, name)


def test_plots_and_prints_are_left_out():
    lines = lines_of("import numpy as np\nX = np.ones(2)\nplot(X)\nprint(X.mean())\nY = X + 1")
    kept = needed(lines, "Y")
    assert [line.statement.code[0] for line in kept] == ["i", "X", "Y"]
    assert np.array_equal(value_after(kept, "Y"), [2, 2])


@given(st.text(alphabet="ab =(\n\t:'\"\\%!?#\0\f)", max_size=40))
def test_a_good_statement_survives_any_text_below_it(text):
    assert split_statements(f"def kept():\n    return 1\nz = 1\n{text}")[0].effects.binds == {
        "kept"
    }
