"""What a model does with a point that is far from all its centroids."""

from __future__ import annotations

from ...questions import choice

far_flower = choice(
    "far_flower",
    right="b",
    because="Every point gets a label, so look at the distance before you trust one.",
    wrong={
        "a": "K-means has no label for 'none of these', and no distance beyond which it gives "
        "up. Some other clustering methods do.",
        "c": "`predict` never changes the model. It has the k centroids that fitting gave it.",
        "d": "The model checks that there are four numbers. It knows nothing of what is "
        "possible for a flower.",
    },
    hints=(
        "What rule does `predict` follow? Does the rule have any exceptions?",
        "However far away a point is, one of the centroids is the nearest.",
    ),
)
