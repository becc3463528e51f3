"""Two judgements about data: whether to scale, and which columns are features."""

from __future__ import annotations

from ...exercise import Exercise, Trial
from ...questions import choice

HEIGHTS = {"height_m", "height_ft"}
WIDTHS = {"trunk_cm", "crown_m"}
COLUMNS = HEIGHTS | WIDTHS | {"tag", "species_code", "postcode"}


def _chosen(trial: Trial) -> list[str]:
    return [name.strip() for name in trial.got]


def _sizes(trial: Trial) -> list[str]:
    """The measurements that are chosen. Either height will do."""
    sizes = (name for name in _chosen(trial) if name in HEIGHTS | WIDTHS)
    return ["height" if name in HEIGHTS else name for name in sizes]


def _judge_columns(trial: Trial) -> str | None:
    chosen = _chosen(trial)
    if not COLUMNS.issuperset(chosen):
        return f"Answer with a list of names in quotes, out of: {', '.join(sorted(COLUMNS))}."
    if len(chosen) == len(set(_sizes(trial))) == 3:
        return None
    return "Name each measurement of a tree's size once, and nothing else."


tree_features = Exercise(
    name="tree_features",
    is_value=True,
    judge=_judge_columns,
    praise="Three measurements, each counted once. The rest can describe the clusters afterwards.",
    hints=(
        "For each column, ask: are two trees more alike in size when these numbers are close?",
        "Three columns are names that happen to be written in digits. Two others say one thing.",
    ),
)


@tree_features.symptom
def identifier(trial: Trial) -> bool:
    """The tag is an identifier. Trees with close tags were surveyed one after the other, which says
    nothing of their size."""
    return "tag" in _chosen(trial)


@tree_features.symptom
def category_as_number(trial: Trial) -> bool:
    """Your list has a category that is written in digits. Code 2 is not halfway between codes 1 and
    3, and neither a species nor a place is a size."""
    return not {"species_code", "postcode"}.isdisjoint(_chosen(trial))


@tree_features.symptom
def counted_twice(trial: Trial) -> bool:
    """Two of your columns are one measurement. Once standardised they are the same column, so it
    counts twice in every squared distance."""
    return len(set(_sizes(trial))) < len(_sizes(trial))


@tree_features.symptom
def measurement_left_out(trial: Trial) -> bool:
    """A measurement of size is missing. Different units are no reason to leave one out, since the
    columns will be standardised."""
    return COLUMNS.issuperset(_chosen(trial)) and len(set(_sizes(trial))) < 3


when_not_to_scale = choice(
    "when_not_to_scale",
    right="b",
    because="A kilometre east is as far as a kilometre north. Standardising would stretch the "
    "narrow valley into a square.",
    wrong={
        "a": "Years and pounds cannot be compared as they stand. Incomes differ by thousands and "
        "ages by tens, so income alone would decide.",
        "c": "One unit is not enough. A milligram of vitamin B12 is an enormous amount and a "
        "milligram of calcium is next to none, so unscaled, calcium alone would decide.",
        "d": "The numbers may look alike today, but only by the accident of their units. "
        "In Fahrenheit, or in knots, the same weather would give other clusters.",
    },
    hints=(
        "Where does a difference of 1 matter just as much in one feature as in the other?",
        "Two of the tables have a single unit. In which is the raw distance the very thing that "
        "you want to keep small?",
    ),
)
