"""Print each row's times and ratio as a Markdown table. Exit 1 if any results disagree."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path

from . import quality, scale, speed
from .peers import versions
from .race import HEADER


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.clustering", description=__doc__)
    parser.add_argument("rows", nargs="*", help="run only the rows whose names hold one of these")
    parser.add_argument(
        "--reference-data",
        type=Path,
        metavar="FOLDER",
        help="labelled sets (*.csv.gz, label last), and optima.csv (dataset,k,objective) with its "
        "tables; without it, similar sets are generated",
    )
    parser.add_argument(
        "--scale", action="store_true", help="measure time and memory on larger data instead"
    )
    arguments = parser.parse_args()
    if arguments.reference_data and not (arguments.reference_data / "optima.csv").is_file():
        parser.error(f"{arguments.reference_data} holds no optima.csv")

    folder = arguments.reference_data
    races = {name: partial(row, folder) for name, row in quality.REFERENCE_ROWS.items()}
    rows = scale.ROWS if arguments.scale else speed.ROWS | quality.ROWS | races
    chosen = [name for name in rows if any(word in name for word in arguments.rows or [""])]
    if not chosen:
        parser.error(f"no such row; choose from {', '.join(rows)}")

    print(f"{os.cpu_count()} cores; {versions()}\n")
    print(scale.HEADER if arguments.scale else HEADER)
    all_agree = True
    for name in chosen:
        outcome = rows[name]()
        print(outcome, flush=True)
        all_agree &= outcome.agrees
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
