"""What an outlier score makes of a fault that it saw in training."""

from ...questions import choice

repeated_fault = choice(
    "repeated_fault",
    right="d",
    because="The score says how far a point is from what was seen in training, good or bad.",
    wrong={
        "a": "The score is the distance to the nearest centroid, not to the healthy points. "
        "Where will k-means put a spare centroid, if 40 far points add so much to the inertia?",
        "b": "That would be a useful test, but it is not ours. The score is a distance, and is "
        "the same whether the nearest cluster is large or small.",
        "c": "That would need the faults to have large scores in training. With a centroid to "
        "spare, do they?",
    },
    hints=(
        "K-means places centroids where they lower the inertia most. Where does the sixth go?",
        "Once the centroids are placed, how far is a new fault from the nearest of them?",
    ),
)
