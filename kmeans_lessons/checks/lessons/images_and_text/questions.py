"""The size of a repainted photo."""

from __future__ import annotations

from ...questions import choice

palette_cost = choice(
    "palette_cost",
    right="a",
    because="A label grows from 4 bits to 8, and the palette is tiny beside a million labels.",
    wrong={
        "b": "Sixteen times the colours is 4 more bits for each label, not 4 times the bits.",
        "c": "Only the palette grows 16 times, and it is stored once. Nearly all the space goes "
        "on the labels, and each extra bit doubles the colours that a label can name.",
        "d": "There are as many labels as before, but each must now tell 256 colours apart, "
        "which takes more bits than 16 did.",
    },
    hints=(
        "How many bits does a label need to tell 16 colours apart? And 256?",
        "b bits can name 2ᵇ colours. Count the bits of all the labels, then those of the palette.",
    ),
)
