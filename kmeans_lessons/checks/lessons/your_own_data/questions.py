"""What counts as evidence that clusters are real."""

from ...questions import choice

best_evidence = choice(
    "best_evidence",
    right="d",
    because="K-means never saw who stayed, so it cannot have made that difference itself.",
    wrong={
        "a": "K-means chose the clusters so that their amounts would differ. Such a test assumes "
        "groups that were fixed beforehand, and here it would pass on pure noise too.",
        "b": "Inertia falls whenever k grows. Cutting an even square of noise in three also "
        "more than halves it.",
        "c": "Any cut gives profiles that are easy to name. Cut random amounts in two, and you "
        "have small spenders and big spenders.",
    },
    hints=(
        "For each finding, ask: would it also turn up if the two columns were random numbers?",
        "Three of the findings use only the columns that made the clusters.",
    ),
)
