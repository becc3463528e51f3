"""Model-written answers to the exercises of lesson 8."""

import math
from collections import Counter

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import pairwise_distances_argmin
from sklearn.metrics.pairwise import cosine_distances, cosine_similarity
from sklearn.preprocessing import normalize

from tests.checks.bank import harmless, right, wrong


def rms(differences):
    return np.sqrt(np.mean(differences**2))


@right("colour_error")
def python_integers(photo, repainted):
    pairs = zip(photo.ravel().tolist(), repainted.ravel().tolist(), strict=True)
    return math.sqrt(sum((a - b) ** 2 for a, b in pairs) / photo.size)


right("colour_error", lambda a, b: rms(a.astype(np.float32) - b))
right("colour_error", lambda a, b: rms(a.astype(np.int32) - b))
right("colour_error", lambda a, b: 255 * rms(a / 255 - b / 255))

for mistake, answer in [
    ("wraps-round", lambda a, b: rms(a - b)),
    ("wraps-round", lambda a, b: rms(np.maximum(a, b) - np.minimum(a, b))),
    ("wraps-round", lambda a, b: np.sqrt(((a - b) ** 2).astype(float).mean())),
    ("converted-too-late", lambda a, b: rms((a - b).astype(int))),
    ("type-too-small", lambda a, b: rms(a.astype(np.int16) - b)),
    ("rescaled", lambda a, b: rms(a / 255 - b / 255)),
    ("no-root", lambda a, b: np.mean((a * 1.0 - b) ** 2)),
    ("absolute-differences", lambda a, b: np.sqrt((a * 1.0 - b) ** 2).mean()),
    ("sum-for-mean", lambda a, b: np.linalg.norm(a * 1.0 - b)),
    ("averaged-before-squaring", lambda a, b: np.sqrt(np.mean(a * 1.0 - b) ** 2)),
    (None, lambda a, b: np.std(a * 1.0 - b)),
]:
    wrong("colour_error", mistake, answer)


@right("repaint")
def pixel_by_pixel(photo, palette):
    result = photo.copy()
    for place in np.ndindex(photo.shape[:2]):
        colour = min(palette.tolist(), key=lambda colour: math.dist(colour, photo[place].tolist()))
        result[place] = [round(value) for value in colour]
    return result


@right("repaint")
def halves_rounded_up(photo, palette):
    return np.floor(painted(photo, palette) + 0.5).astype("uint8")


@wrong("repaint", "rounded-first")
def palette_rounded_first(photo, palette):
    inks = np.floor(palette + 0.5).astype("uint8")
    return inks[pairwise_distances_argmin(photo.reshape(-1, 3), inks)].reshape(photo.shape)


def chosen(photo, palette, metric="euclidean"):
    return cdist(photo.reshape(-1, 3), palette, metric).argmin(1)


def painted(photo, palette, metric="euclidean"):
    return palette[chosen(photo, palette, metric)].reshape(photo.shape)


def as_bytes(values):
    return np.round(values).astype(np.uint8)


@wrong("repaint", "wraps-round")
def without_converting(photo, palette):
    distances = np.linalg.norm(photo.reshape(-1, 1, 3) - palette, axis=2)
    return as_bytes(palette[distances.argmin(1)]).reshape(photo.shape)


@wrong("repaint", "changed-argument")
def over_the_original(photo, palette):
    photo[:] = as_bytes(painted(photo, palette))
    return photo


for mistake, answer in [
    ("truncated", lambda a, P: painted(a, P).astype(np.uint8)),
    ("not-rounded", painted),
    ("not-uint8", lambda a, P: painted(a, P).round()),
    ("not-uint8", lambda a, P: painted(a, P).round().astype(int)),
    ("still-a-table", lambda a, P: as_bytes(P[chosen(a, P)])),
    ("sides-swapped", lambda a, P: as_bytes(painted(a, P)).reshape(-1, len(a), 3)),
    ("labels-for-colours", lambda a, P: chosen(a, P).reshape(a.shape[:2])),
    ("manhattan", lambda a, P: as_bytes(painted(a, P, "cityblock"))),
    ("farthest", lambda a, P: as_bytes(painted(a, P, lambda x, y: -math.dist(x, y)))),
    ("unchanged", lambda a, P: a.copy()),
    ("wraps-round", lambda a, P: as_bytes(P[((a[:, :, None] - P) ** 2).sum(3).argmin(2)])),
    (None, lambda a, P: as_bytes(painted(a, P, "chebyshev"))),
    (None, lambda a, P: as_bytes(P[chosen(a, P).astype(np.uint8)]).reshape(a.shape)),
]:
    wrong("repaint", mistake, answer)

right("palette_cost", "A")
for letter in "bcd":
    wrong("palette_cost", f"option-{letter}", letter)


def naming(name, empty=-1):
    def each_cluster(labels, digits, k):
        return [name(digits[labels == j]) if (labels == j).any() else empty for j in range(k)]

    return each_cluster


def most_common(digits):
    return Counter(digits).most_common(1)[0][0]


right("commonest_digits", naming(most_common))
right("commonest_digits", naming(lambda own: pd.Series(own).mode().max()))
right(
    "commonest_digits",
    lambda L, D, k: pd.crosstab(L, D).idxmax(axis=1).reindex(range(k)).fillna(-1),
)

for mistake, answer in [
    ("count-for-digit", naming(lambda own: max(Counter(own).values()))),
    ("averaged", naming(lambda own: np.round(np.mean(own)))),
    ("largest-digit", naming(lambda own: max(Counter(own)))),
    ("place-for-digit", naming(lambda own: np.unique(own, return_counts=True)[1].argmax())),
    ("empty-named-zero", naming(most_common, empty=0)),
    ("empty-dropped", lambda L, D, k: pd.crosstab(L, D).idxmax(axis=1)),
    ("one-for-each-image", lambda L, D, k: [most_common(D[j == L]) for j in L]),
    ("empty-raises", lambda L, D, k: [np.bincount(D[j == L]).argmax() for j in range(k)]),
    ("zeros-taken-for-empty", naming(lambda own: most_common(own) if own.any() else -1)),
    (
        "counts-carried-over",
        lambda L, D, k: [np.bincount(D[j >= L], minlength=1).argmax() for j in range(k)],
    ),
    (None, naming(lambda own: pd.Series(own).mode().item())),
    (None, naming(lambda own: own[0])),
]:
    wrong("commonest_digits", mistake, answer)


@right("tfidf_weights")
def word_by_word(counts):
    rarity = [math.log(len(counts) / np.count_nonzero(column)) for column in counts.T]
    return [[t * r for t, r in zip(row, rarity, strict=True)] for row in counts]


right("tfidf_weights", lambda c: pd.DataFrame(c) * -np.log(pd.DataFrame(c).astype(bool).mean()))


def containing(counts):
    return np.count_nonzero(counts, axis=0)


for mistake, answer in [
    ("occurrences-for-documents", lambda c: c * np.log(len(c) / np.sum(c, axis=0))),
    ("wrong-axis", lambda c: c * np.log(len(c) / (c > 0).sum(axis=1, keepdims=True))),
    ("words-for-documents", lambda c: c * np.log(len(c[0]) / containing(c))),
    ("upside-down", lambda c: c * np.log(containing(c) / len(c))),
    ("no-logarithm", lambda c: c * len(c) / containing(c)),
    ("other-base", lambda c: c * np.log10(len(c) / containing(c))),
    ("counts-left-out", lambda c: np.log(len(c) / containing(c))),
    ("integer-array", lambda c: np.array(word_by_word(c), dtype=c.dtype)),
    ("other-formula", lambda c: TfidfTransformer().fit_transform(c).toarray()),
    ("other-formula", lambda c: c * np.log(len(c) / (1 + containing(c)))),
    ("logarithm-misplaced", lambda c: c * np.log(len(c)) / containing(c)),
    ("rows-rescaled", lambda c: normalize(word_by_word(c))),
    (None, lambda c: c * np.log(len(c) // containing(c))),
]:
    wrong("tfidf_weights", mistake, answer)


@right("cosine_table")
def pair_by_pair(A, B):
    return [[1 - np.dot(a, b) / math.hypot(*a) / math.hypot(*b) for b in B] for a in A]


right("cosine_table", cosine_distances)
right("cosine_table", lambda A, B: cdist(normalize(A), normalize(B), "sqeuclidean") / 2)

for mistake, answer in [
    ("similarity", cosine_similarity),
    ("lengths-left-in", lambda A, B: 1 - normalize(A) @ B.T),
    ("wrong-axis", lambda A, B: 1 - A @ B.T / (np.linalg.norm(A) * np.linalg.norm(B))),
    ("wrong-length", lambda A, B: 1 - A @ B.T / (A**2).sum(1)[:, None] / (B**2).sum(1)),
    ("transposed", lambda A, B: cdist(B, A, "cosine")),
    ("euclidean", lambda A, B: cdist(normalize(A), normalize(B))),
    ("integer-array", lambda A, B: cdist(A, B, "cosine").astype(A.dtype)),
    ("never-above-one", lambda A, B: 1 - np.abs(cosine_similarity(A, B))),
    (None, lambda A, B: cdist(A, B, "correlation")),
]:
    wrong("cosine_table", mistake, answer)


@right("top_words")
def with_series(centroids, words, how_many):
    return [pd.Series(row, index=words).nlargest(how_many).index for row in centroids]


right("top_words", lambda C, words, n: words[np.argsort(-C, axis=1)[:, :n]])
right("top_words", lambda C, words, n: [tuple(words[row.argsort()[-n:]])[::-1] for row in C])

for mistake, answer in [
    ("lightest", lambda C, words, n: [words[row.argsort()[:n]] for row in C]),
    ("wrong-order", lambda C, words, n: [words[row.argsort()[-n:]] for row in C]),
    ("numbers-for-words", lambda C, words, n: np.argsort(-C)[:, :n]),
    ("clusters-reversed", lambda C, words, n: words[C.argsort()[::-1][:, :n]]),
    ("wrong-count", lambda C, words, n: words[np.argsort(-C)[:, :5]]),
    ("wrong-count", lambda C, words, n: words[np.argsort(-C)]),
    ("alphabetical", lambda C, words, n: [sorted(words)[:n] for _ in C]),
    (
        "word-repeated",
        lambda C, words, n: [[words[c.index(w)] for w in sorted(c)[::-1][:n]] for c in C.tolist()],
    ),
    (None, lambda C, words, n: np.sort(words)[np.argsort(-C)[:, :n]]),
]:
    wrong("top_words", mistake, answer)

harmless(
    "repaint",
    {
        "rows = photo.reshape(-2, 3).astype(float)": "NumPy works out any negative length",
        "closest = ((rows[:, None, :] - palette) ** 2).mean(axis=2).argmin(axis=1)": (
            "a third of each distance ranks the colours in the same order"
        ),
    },
)
