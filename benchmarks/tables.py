"""`read_table` beside `pandas.read_csv`: ``python -m benchmarks.tables [--rows N]``.

Each time is the least processor time of several calls, taken in turns. Each memory figure is
how far one call raises the peak of a fresh process. ``--encodings`` counts instead how many
tables in legacy code pages are read rightly.
"""

import argparse
import contextlib
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kmeans_lessons import read_table
from kmeans_lessons.data.delimited import decode

# Model-written words for the headers and the names.
LANGUAGES = {
    ("German", "cp1252"): (
        "größe Gewicht Fläche Höhe Länge Umsatz Bevölkerung Stück Alter Preis",
        "Zürich München Köln Berlin Düsseldorf Bern Hamburg Müller Jürgen Weiß Schröder Málaga",
    ),
    ("French", "cp1252"): (
        "âge durée quantité poids température prix année coût taille",
        "Hélène François Orléans Paris Besançon Lyon Nîmes Noël Marie Chloé Zürich",
    ),
    ("Spanish", "cp1252"): (
        "año tamaño población precio altura área días peso",
        "Málaga Córdoba Madrid Muñoz José García Peña León Ana Sevilla",
    ),
    ("Portuguese", "cp1252"): (
        "preço população altura área mês peso média",
        "João Brasília Conceição Porto André Lisboa Belém",
    ),
    ("Swedish", "cp1252"): (
        "ålder längd vikt höjd pris",
        "Malmö Göteborg Åsa Björn Lund Søren Anna",
    ),
    ("English", "cp1252"): (
        "age height temp_°C area_m² price_€ cost_£ weight score size",
        "Ann Tom O’Brien José Zoë Lee Smith Jones Brown Müller",
    ),
    ("Russian", "cp1251"): (
        "возраст рост вес цена id score",
        "Иванов Петрова Анна Олег Москва Казань Сергей Смирнов",
    ),
    ("Polish", "cp1250"): (
        "wiek długość cena wysokość ludność",
        "Łódź Kraków Gdańsk Poznań Wałęsa Anna Michał",
    ),
    ("Japanese", "cp932"): ("年齢 身長 体重 価格 id", "田中 鈴木 さくら 東京 大阪 ヤマダ"),
}


def tables(rows: int) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield each kind of file, its text, and the options that pandas needs to read it."""
    rng = np.random.default_rng(0)
    floats = pd.DataFrame(rng.normal(50, 20, (rows, 10))).add_prefix("x")
    short = floats.round(3)
    mixed = short.mask(rng.random(short.shape) < 0.02).assign(
        x0=[f"customer {number}" for number in range(rows)],
        x1=rng.choice(["Zürich", "Leeds", "Lyon", "Washington, D.C."], rows),
        x2=rng.integers(0, 500, rows),
    )
    yield "floats, 17 digits", floats.to_csv(index=False), {}
    yield "floats, 3 decimals", short.to_csv(index=False), {}
    yield "whole numbers", (floats * 100).astype(int).to_csv(index=False), {}
    yield "names, quotes and gaps", mixed.to_csv(index=False), {}
    german = {"sep": ";", "decimal": ","}
    text = floats.round(2).to_csv(index=False, lineterminator="\r\n", **german)
    yield "title, decimal commas, CRLF", f"Umsatz\r\n{text}", {**german, "skiprows": 1}
    yield "a cell of two lines", mixed.to_csv(index=False).replace("n, D", "n,\nD", 1), {}


def seconds(calls: list[Callable[[], Any]], repeats: int) -> list[float]:
    """Return the least time of each call."""
    times = np.empty((repeats, len(calls)))
    for repeat, position in np.ndindex(times.shape):
        start = time.process_time()
        calls[position]()
        times[repeat, position] = time.process_time() - start
    return times.min(axis=0).tolist()


def _megabytes(call: Callable[[], Any]) -> float:
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    call()
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return grown / (2**20 if sys.platform == "darwin" else 2**10)


def count_encodings() -> None:
    """Print how many of 100 tables in each language are decoded rightly."""
    rng = random.Random(1)
    print("| language | code page | right, of 100 |\n|---|---|---|")
    for (language, encoding), (headers, names) in LANGUAGES.items():
        right = 0
        for number in range(100):
            header, has_names = rng.sample(headers.split(), rng.randint(2, 4)), number % 3 > 0
            rows = [["name"] * has_names + header]
            for _ in range(rng.choice([3, 10, 40, 300])):
                name = " ".join(rng.sample(names.split(), 1 + number % 2))
                rows.append([name] * has_names + [f"{100 * rng.random():.1f}" for _ in header])
            text = "\n".join(map(rng.choice(",;").join, rows))
            with contextlib.suppress(ValueError):
                right += decode(text.encode(encoding))[0] == text
        print(f"| {language} | {encoding} | {right} |")


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--encodings", action="store_true")
    options = parser.parse_args()
    if options.encodings:
        count_encodings()
        return
    print("| file | MB | ms | pandas, ms | times as long | peak MB | pandas, peak MB |")
    print("|---" * 7 + "|")
    # Workers forked from a server do not inherit this process's peak.
    pool = multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1)
    with tempfile.TemporaryDirectory() as folder, pool:
        path = Path(folder, "table.csv")
        for kind, text, settings in tables(options.rows):
            size = path.write_bytes(text.encode()) / 2**20
            calls = [partial(read_table, path), partial(pd.read_csv, path, **settings)]
            pd.testing.assert_frame_equal(calls[0](), calls[1]())
            ours, theirs = seconds(calls, options.repeats)
            peak, their_peak = (pool.apply(_megabytes, [call]) for call in calls)
            print(
                f"| {kind} | {size:.0f} | {1000 * ours:,.0f} | {1000 * theirs:,.0f} "
                f"| {ours / theirs:.1f} | {peak:,.0f} | {their_peak:,.0f} |"
            )


if __name__ == "__main__":
    main()
