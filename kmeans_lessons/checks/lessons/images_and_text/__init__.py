"""Exercises of lesson 8: colours, digits and documents as points."""

from .digits import commonest_digits
from .photos import colour_error, palette_cost, repaint
from .text import cosine_table, tfidf_weights, top_words

EXERCISES = [
    colour_error,
    repaint,
    palette_cost,
    commonest_digits,
    tfidf_weights,
    cosine_table,
    top_words,
]
