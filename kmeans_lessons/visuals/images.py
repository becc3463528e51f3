"""Photos, their colours and their palettes, and rows of small grey images."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from .. import clustering
from .explorer import Explorer, slider
from .style import PALETTE, axes_or_new, panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike, NDArray

CHANNELS = {"red": PALETTE[5], "green": PALETTE[2], "blue": PALETTE[0]}
PALETTE_SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
SAMPLE_SIZE = 3000


def _as_photo(photo: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(photo, dtype=float)
    if values.ndim != 3 or values.shape[2] != 3:
        raise ValueError(f"A photo needs the shape (height, width, 3), not {values.shape}.")
    return values


def plot_photo(photo: ArrayLike, *, title: str = "", ax: Axes | None = None) -> Axes:
    """Show a photo whose values, of any type, run from 0 to 255. No colours are blended."""
    ax = axes_or_new(ax)
    ax.imshow(_as_photo(photo).clip(0, 255).round().astype(np.uint8), interpolation="nearest")
    ax.set_title(title, fontsize=11)
    ax.set_axis_off()
    return ax


def plot_channels(photo: ArrayLike, *, title: str = "", ax: Axes | None = None) -> Axes:
    """A histogram of each of a photo's three channels, one above another and on one scale."""
    ax = axes_or_new(ax)
    edges = np.linspace(0, 256, 65)
    counts = np.array([np.histogram(channel, edges)[0] for channel in _as_photo(photo).T])
    floors = (2, 1, 0)
    for row, floor, colour in zip(counts / counts.max(), floors, CHANNELS.values(), strict=True):
        ax.stairs(floor + 0.9 * row, edges, baseline=floor, fill=True, color=colour)
        ax.axhline(floor, color=colour, linewidth=0.6)
    ax.set_yticks(np.add(floors, 0.45), list(CHANNELS))
    ax.set(xlabel="value", ylabel="pixels", ylim=(0, 3))
    ax.set_title(title, fontsize=11)
    return ax


def plot_palette(palette: ArrayLike, labels: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """A bar in each colour of a palette, from dark to light, as tall as its share of the pixels."""
    ax = axes_or_new(ax)
    shades = np.asarray(palette, dtype=float).clip(0, 255) / 255
    shares = np.bincount(np.ravel(labels), minlength=len(shades)) / np.size(labels)
    order = shades.sum(axis=1).argsort()
    places = np.arange(1, len(shades) + 1)
    ax.bar(places, shares[order], color=shades[order], edgecolor="black", linewidth=0.4)
    ax.set(xlabel="colour, from dark to light", ylabel="share of the pixels")
    ax.set_title("The palette", fontsize=11)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return ax


def explore_colours(photo: ArrayLike) -> Explorer:
    """Repaint a photo with a palette whose size a slider sets, fitted to a sample of its pixels."""
    values = _as_photo(photo)
    pixels = values.reshape(-1, 3)
    sample = np.random.default_rng(0).choice(pixels, SAMPLE_SIZE)
    distinct = len(np.unique(sample, axis=0))
    sizes = [k for k in PALETTE_SIZES if k <= distinct]

    def draw(left: Axes, right: Axes, k: int) -> None:
        fit = clustering.kmeans(sample, k, random_state=0)
        labels = fit.predict(pixels)
        plot_photo(fit.centroids[labels].reshape(values.shape), title=f"k = {k}", ax=left)
        plot_palette(fit.centroids, labels, ax=right)

    colours = slider("Colours", sizes, sizes[len(sizes) // 2])
    return Explorer(draw, caption="A photo repainted in k colours.", columns=2, k=colours)


def plot_digits(
    rows: ArrayLike, *, title: str, names: Sequence[object] = ()
) -> NDArray[np.object_]:
    """Start a figure that shows each row of 64 values as an 8 by 8 image, ten to a line.

    ``names`` go above the images. Returns the Axes, one for each image.
    """
    images = np.asarray(rows, dtype=float)
    if images.ndim != 2 or images.shape[1] != 64:
        raise ValueError(f"This plot needs rows of 64 values, not shape {images.shape}.")
    lines = -(-len(images) // 10)
    axes = np.ravel(panels(10, lines, height=(1.0 if len(names) else 0.75) + 0.4 / lines))
    for ax in axes:
        ax.set_axis_off()
    for ax, image in zip(axes, images, strict=False):
        ax.imshow(image.reshape(8, 8), cmap="gray_r", vmin=0, vmax=images.max())
    for ax, name in zip(axes, names, strict=False):
        ax.set_title(str(name), fontsize=10)
    axes[0].figure.suptitle(title, fontsize=11)
    return axes[: len(images)]
